package dev.retake.kernel;

import java.util.List;

/**
 * Ends the app's process in a JVM that goes on: first it stands still, and later its threads go.
 */
public final class ProcessShutdown {

  /** Threads get this much real time to end. Starting a new JVM is better than waiting longer. */
  private static final long UNWIND_TIMEOUT_NANOS = 2000 * Clock.NANOS_PER_MILLI;

  private static volatile boolean frozen;
  private static volatile boolean unwinding;

  private ProcessShutdown() {}

  /**
   * Stops the app. No thread of the app gets another turn, so its files stay as they are at this
   * moment.
   */
  public static ProcessEndedError freeze() {
    frozen = true;
    AppThread self = Scheduler.current();
    while (self != null) {
      Thread.interrupted();
      Scheduler.sleep(self, Long.MAX_VALUE);
    }
    return new ProcessEndedError();
  }

  public static boolean hasBegun() {
    return frozen;
  }

  static boolean isUnwinding() {
    return unwinding;
  }

  /** Throws if the process is being ended. Every wait of the app's calls this. */
  static void check() {
    if (unwinding) {
      throw new ProcessEndedError();
    }
  }

  /** Ends every thread, and puts the kernel back as it began. False if a thread would not go. */
  public static boolean finish() throws InterruptedException {
    frozen = true;
    unwinding = true;
    List<Thread> threads = Scheduler.startedThreads();
    long deadline = System.nanoTime() + UNWIND_TIMEOUT_NANOS;
    while (!threads.isEmpty() && System.nanoTime() < deadline) {
      for (Thread thread : threads) {
        JvmNatives.interrupt(thread);
      }
      Thread.sleep(1);
      threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    }
    if (!threads.isEmpty()) {
      return false;
    }
    Scheduler.reset();
    Clock.reset();
    frozen = false;
    unwinding = false;
    return true;
  }
}
