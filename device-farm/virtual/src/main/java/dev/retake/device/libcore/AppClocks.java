package dev.retake.device.libcore;

import dev.retake.kernel.Clock;
import dev.retake.kernel.JdkHooks;

/** The clocks as the app's own code reads them. A loop that only watches one makes time pass. */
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
