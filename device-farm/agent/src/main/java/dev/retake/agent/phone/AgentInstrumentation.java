package dev.retake.agent.phone;

import android.app.Instrumentation;
import android.app.UiAutomation;
import android.os.Build;

/**
 * The instrumentation that {@code am instrument} starts. It says that a host is coming, and lends
 * the shell's rights.
 */
public final class AgentInstrumentation extends Instrumentation {
  private static volatile AgentInstrumentation running;

  /**
   * Registers the instance. Android makes it before any provider, and calls {@code onCreate} only
   * after them. See {@code ActivityThread#handleBindApplication} in
   * frameworks/base/core/java/android/app/ActivityThread.java.
   */
  public AgentInstrumentation() {
    running = this;
  }

  /** Returns the instance, or null when the app was started in any other way. */
  public static AgentInstrumentation running() {
    return running;
  }

  /**
   * Returns the connection that injects input and takes screenshots. The first call waits for the
   * main thread, so it must be made on another.
   */
  UiAutomation automation() {
    return Build.VERSION.SDK_INT >= 24
        ? getUiAutomation(UiAutomation.FLAG_DONT_SUPPRESS_ACCESSIBILITY_SERVICES)
        : getUiAutomation();
  }
}
