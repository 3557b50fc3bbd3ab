package dev.retake.device.host;

import dev.retake.kernel.Clock;
import dev.retake.port.Json;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the app has asked for in vain. A crash in the same instant is put down to that. */
public final class MissingFeatures {
  private record MissingFeature(String what, long uptime) {}

  /** More would tell a person nothing new. */
  private static final int MAX_REPORTED = 20;

  private static final ThreadLocal<MissingFeature> LAST = new ThreadLocal<>();
  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  private MissingFeatures() {}

  public static void noteRequest(String what) {
    LAST.set(new MissingFeature(what, Clock.uptimeNanos()));
  }

  /** Notes a lack that makes the app take another path than on a phone, and tells the host. */
  public static void noteAndReport(String what) {
    noteRequest(what);
    report("the virtual device lacks " + what);
  }

  /** Tells the host, once, of a gap that the app has touched and may outlive. */
  public static void report(String gap) {
    if (REPORTED.size() < MAX_REPORTED && REPORTED.add(gap)) {
      HostLink.announce(Json.of("event", "gap", "detail", gap));
    }
  }

  /** Null when this thread has missed nothing since time last moved. */
  public static String lastRequested() {
    MissingFeature last = LAST.get();
    return last != null && last.uptime == Clock.uptimeNanos() ? last.what : null;
  }
}
