package dev.retake.kernel;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

/**
 * Tells whether a thread that has had its turn is still at work. Monitors and native calls have no
 * hooks, so this asks the JVM.
 */
final class ThreadProgress {
  private static final ThreadMXBean JVM = ManagementFactory.getThreadMXBean();

  /** A thread on a socket counts as blocked after this much real time with no processor time. */
  private static final long SOCKET_STALL_NANOS = 100 * Clock.NANOS_PER_MILLI;

  /**
   * Any other thread gets longer, since it may be waiting for the disk, the renderer or a busy
   * host.
   */
  private static final long STALL_NANOS = 5000 * Clock.NANOS_PER_MILLI;

  private ThreadProgress() {}

  static boolean isBusy(AppThread app, Scheduler.ThreadWatcher watcher) {
    return switch (app.thread.getState()) {
      case NEW, TERMINATED -> true;
      case RUNNABLE -> !app.endless && keepsWorking(app, watcher);
      case BLOCKED -> isAboutToGetLock(app.thread);
      case WAITING, TIMED_WAITING -> isLeavingWait(app);
    };
  }

  /**
   * Notes an interrupt, since the JVM shows an interrupted thread as waiting until it has thrown.
   */
  static void noteInterrupt(AppThread app) {
    ThreadInfo info = JVM.getThreadInfo(app.thread.threadId());
    if (info != null && info.getThreadState() == Thread.State.WAITING) {
      app.waitsWhenInterrupted = info.getWaitedCount();
    }
  }

  private static boolean isLeavingWait(AppThread app) {
    if (app.waitsWhenInterrupted >= 0) {
      ThreadInfo info = JVM.getThreadInfo(app.thread.threadId());
      if (info == null || info.getWaitedCount() == app.waitsWhenInterrupted) {
        return true;
      }
    }
    app.endWatch();
    return false;
  }

  /**
   * Returns whether a blocked thread is about to run. A lock's owner that is at work is found busy
   * itself, and one that is blocked keeps this one blocked.
   */
  private static boolean isAboutToGetLock(Thread thread) {
    ThreadInfo info = JVM.getThreadInfo(thread.threadId());
    if (info == null || info.getThreadState() != Thread.State.BLOCKED) {
      return true;
    }
    // A thread that has just got the lock shows as blocked a moment longer.
    long owner = info.getLockOwnerId();
    return owner == thread.threadId() || !Scheduler.isAppThread(owner);
  }

  private static boolean keepsWorking(AppThread app, Scheduler.ThreadWatcher watcher) {
    long cpu = JVM.getThreadCpuTime(app.thread.threadId());
    long real = System.nanoTime();
    if (app.cpuAtTurn < 0 || cpu != app.cpuLastSeen) {
      app.cpuAtTurn = app.cpuAtTurn < 0 ? cpu : app.cpuAtTurn;
      app.cpuLastSeen = cpu;
      app.realTimeLastProgress = real;
      long usedMillis = (cpu - app.cpuAtTurn) / Clock.NANOS_PER_MILLI;
      app.endless = !watcher.mustWaitFor(app.thread, usedMillis);
      app.stalled = false;
    } else if (!app.stalled) {
      long still = real - app.realTimeLastProgress;
      app.stalled = still > STALL_NANOS || still > SOCKET_STALL_NANOS && isOnSocket(app);
    }
    return !app.endless && !app.stalled;
  }

  private static boolean isOnSocket(AppThread app) {
    StackTraceElement[] stack = app.thread.getStackTrace();
    String top = stack.length == 0 ? "" : stack[0].getClassName();
    return top.matches(
        "java\\.net\\..*|sun\\.nio\\.ch\\.(Net|Socket|Datagram|EPoll|KQueue|WEPoll).*");
  }
}
