package dev.retake.port;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.json.JSONObject;
import org.junit.jupiter.api.Test;

class CrashesTest {

  @Test
  void aStackHasOnlyTheFramesThatTheAppAloneWouldHave() {
    Throwable thrown = new IllegalStateException("no");
    thrown.setStackTrace(
        new StackTraceElement[] {
          frame("dev.retake.agent.network.NetworkSource", "exchange", 1),
          frame("dev.retake.stubs.S1", "call", 1),
          frame("app.Main", "onClick", 7),
          frame("app.Main", "onClick", -1),
          frame("app.Main", "run$retake", 1),
          frame("java.lang.reflect.Method", "invoke", 1),
          frame("android.os.Looper", "loop", 9)
        });
    assertEquals(
        "java.lang.IllegalStateException: no\n"
            + "\tat app.Main.onClick(F.java:7)\n"
            + "\tat android.os.Looper.loop(F.java:9)\n",
        describe(thrown).optString("stack"));
  }

  @Test
  void aCrashIsNamedForItsInnermostCause() {
    JSONObject crash = describe(new RuntimeException("outer", new IOException("inner")));
    assertEquals("java.io.IOException", crash.optString("exception"));
    assertEquals("inner", crash.optString("message"));
  }

  @Test
  void aRingOfCausesAndAHugeMessageGiveABoundedReport() {
    Throwable first = new Error("x".repeat(1 << 20));
    first.initCause(new Error("second", first));
    assertTrue(describe(first).toString().length() < 1 << 19);
  }

  private static JSONObject describe(Throwable thrown) {
    return Crashes.describe(Thread.currentThread(), thrown);
  }

  private static StackTraceElement frame(String type, String method, int line) {
    return new StackTraceElement(type, method, "F.java", line);
  }
}
