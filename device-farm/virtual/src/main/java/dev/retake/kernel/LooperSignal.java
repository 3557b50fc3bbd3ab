package dev.retake.kernel;

/**
 * Lets a message queue sleep until it is woken. Unlike a park, it uses up no permit of the app's
 * own.
 *
 * <p>Android: {@code MessageQueue#nativeWake} in
 * frameworks/base/core/java/android/os/MessageQueue.java.
 */
public final class LooperSignal {
  private boolean raised;
  private AppThread sleeper;

  /**
   * Blocks an app thread until the signal is raised or the time is up. A negative time is never.
   */
  public void await(long millis) {
    if (WallTime.isOn()) {
      awaitOnWallClock(millis);
      return;
    }
    AppThread self = Scheduler.current();
    // A looper goes on sleeping when it is interrupted.
    boolean interrupted = Thread.interrupted();
    Scheduler.await(self, this, millis < 0 ? Long.MAX_VALUE : Clock.after(Clock.toNanos(millis)));
    if (interrupted) {
      self.thread.interrupt();
    }
  }

  public void raise() {
    if (WallTime.isOn()) {
      raiseOnWallClock();
    } else {
      Scheduler.raise(this);
    }
  }

  private synchronized void raiseOnWallClock() {
    raised = true;
    notify();
  }

  private synchronized void awaitOnWallClock(long millis) {
    boolean interrupted = Thread.interrupted();
    try {
      if (!raised) {
        wait(Math.max(millis, 0));
      }
    } catch (InterruptedException early) {
      interrupted = true;
    }
    raised = false;
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Makes the thread the sleeper, or returns false if the signal was raised before. It needs the
   * scheduler's lock.
   */
  boolean enlist(AppThread thread) {
    sleeper = raised ? null : thread;
    raised = false;
    return sleeper != null;
  }

  /** Raises the signal, and returns the thread to wake or null. It needs the scheduler's lock. */
  AppThread release() {
    AppThread woken = sleeper;
    raised = woken == null;
    sleeper = null;
    return woken;
  }

  void leave() {
    sleeper = null;
  }
}
