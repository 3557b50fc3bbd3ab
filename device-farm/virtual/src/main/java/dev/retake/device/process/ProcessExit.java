package dev.retake.device.process;

import dev.retake.device.host.HostLink;
import dev.retake.device.host.Logcat;
import dev.retake.device.zygote.Zygote;
import dev.retake.kernel.ProcessShutdown;
import dev.retake.port.Json;
import org.json.JSONObject;

/**
 * Ends the app's process and tells the host why. Callers throw the error that each method returns.
 */
public final class ProcessExit {
  private static volatile Runnable beforeExit;

  private ProcessExit() {}

  /** Sets what runs just before the host is told that this process has ended. */
  public static void setBeforeExit(Runnable action) {
    beforeExit = action;
  }

  public static Error crashed(JSONObject crash) {
    Logcat.write(
        "error",
        "AndroidRuntime",
        "FATAL EXCEPTION: " + crash.optString("thread") + "\n" + crash.optString("stack"));
    return die(Json.of("cause", "crashed", "crash", crash));
  }

  public static Error exited(String how) {
    return die(Json.of("cause", "exited", "detail", how));
  }

  /** Ends the process because the app depends on something that this device lacks. */
  public static Error unsupported(String what) {
    return die(Json.of("cause", "unsupported", "detail", what));
  }

  public static Error overLimit(String limit) {
    return die(Json.of("cause", "over_limit", "detail", limit));
  }

  public static Error fault(String detail) {
    return die(Json.of("cause", "fault", "detail", detail));
  }

  private static Error die(JSONObject event) {
    String cause = event.optString("cause");
    // After these, the JVM itself cannot be trusted.
    boolean isFatal = cause.equals("fault") || cause.equals("over_limit");
    synchronized (ProcessExit.class) {
      if (!ProcessShutdown.hasBegun()) {
        if (beforeExit != null) {
          beforeExit.run();
        }
        Json.put(event, "event", "died");
        HostLink.announce(event);
      }
      if (isFatal || !Zygote.isReusable()) {
        Runtime.getRuntime().halt(0);
      }
    }
    return ProcessShutdown.freeze();
  }
}
