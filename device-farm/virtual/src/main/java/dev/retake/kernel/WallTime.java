package dev.retake.kernel;

import java.util.function.BooleanSupplier;

/**
 * Runs the device on the wall clock: time passes by itself, and the app's threads run side by side.
 */
public final class WallTime {
  private static final Object CHANGED = new Object();

  private static volatile boolean on;
  private static long began;

  private WallTime() {}

  /** Lets time pass from where the {@link Clock} stands, for the rest of this JVM's life. */
  public static void start() {
    began = System.nanoTime();
    on = true;
    Thread timers = new Thread(WallTime::runTimers, "timers");
    timers.setDaemon(true);
    timers.start();
  }

  public static boolean isOn() {
    return on;
  }

  /** Wakes the system's thread, since what it waits for may have come about. */
  public static void wake() {
    synchronized (CHANGED) {
      CHANGED.notifyAll();
    }
  }

  static long elapsedNanos() {
    return System.nanoTime() - began;
  }

  static boolean waitUntil(long limitNanos, BooleanSupplier done) {
    while (!holds(done)) {
      if (Clock.uptimeNanos() >= limitNanos) {
        return false;
      }
      synchronized (CHANGED) {
        try {
          CHANGED.wait(1);
        } catch (InterruptedException byApp) {
          // Nothing of ours interrupts this thread.
        }
      }
    }
    return true;
  }

  private static boolean holds(BooleanSupplier condition) {
    synchronized (Clock.SYSTEM_LOCK) {
      return condition.getAsBoolean();
    }
  }

  private static void runTimers() {
    while (true) {
      try {
        Clock.awaitNextTimer();
      } catch (InterruptedException byApp) {
        // Nothing of ours interrupts this thread.
      }
    }
  }
}
