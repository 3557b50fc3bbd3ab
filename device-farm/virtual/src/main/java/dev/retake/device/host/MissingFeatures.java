package dev.retake.device.host;

import dev.retake.device.protocol.SystemEvent;
import dev.retake.kernel.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tracks what the app has asked for and this device lacks. A crash in the same instant is put down
 * to the missing feature, and not to the app.
 */
public final class MissingFeatures {
  private record MissingFeature(String what, long uptime) {}

  /** The host is told of at most this many, since more would tell a person nothing new. */
  private static final int MAX_REPORTED = 20;

  private static final ThreadLocal<MissingFeature> LAST = new ThreadLocal<>();
  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  private MissingFeatures() {}

  /** Notes that this thread has just asked for a missing feature. */
  public static void noteRequest(String what) {
    LAST.set(new MissingFeature(what, Clock.uptimeNanos()));
  }

  /**
   * Notes a missing feature that makes the app take another path than on a phone, and tells the
   * host.
   */
  public static void noteAndReport(String what) {
    noteRequest(what);
    report("the virtual device lacks " + what);
  }

  /** Tells the host, once, of a missing feature that the app has used and may outlive. */
  public static void report(String gap) {
    if (REPORTED.size() < MAX_REPORTED && REPORTED.add(gap)) {
      HostLink.announce(new SystemEvent.Gap(gap));
    }
  }

  /** Returns the missing feature that this thread has asked for since time last moved, or null. */
  public static String lastRequested() {
    MissingFeature last = LAST.get();
    return last != null && last.uptime == Clock.uptimeNanos() ? last.what : null;
  }
}
