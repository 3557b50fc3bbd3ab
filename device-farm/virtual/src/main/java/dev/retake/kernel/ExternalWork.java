package dev.retake.kernel;

/**
 * Represents work for the app that goes on in real time where the {@link Scheduler} sees no thread,
 * such as a server's answer. Simulated time waits for it, so that it takes none.
 *
 * <p>Both methods are called on the system's thread, while the app's threads are blocked.
 */
public interface ExternalWork {
  /**
   * Returns whether simulated time may move on. Work that can hang must give up by itself, since
   * the scheduler asks again every millisecond for as long as this is false.
   */
  boolean isIdle();

  /** Tells work that has a clock of its own the new uptime, before the app runs at that time. */
  default void advanceTo(long uptimeNanos) {}
}
