package dev.retake.device.libcore;

import dev.retake.kernel.Clock;
import dev.retake.kernel.JdkHooks;

/**
 * Serves the app's own clock reads. A loop that only watches a clock makes time pass.
 *
 * <p>Android: {@code SystemClock#uptimeMillis} in
 * frameworks/base/core/java/android/os/SystemClock.java.
 */
public final class AppClocks {
  private AppClocks() {}

  public static long currentTimeMillis() {
    JdkHooks.appReadsClock();
    return Clock.epochMillis();
  }

  public static long uptimeMillis() {
    JdkHooks.appReadsClock();
    return Clock.uptimeMillis();
  }

  public static long uptimeNanos() {
    JdkHooks.appReadsClock();
    return Clock.uptimeNanos();
  }
}
