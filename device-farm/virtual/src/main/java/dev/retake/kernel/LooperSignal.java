package dev.retake.kernel;

/** What a message queue sleeps on. Unlike a park, it uses up no permit of the app's own. */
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

  /** Under the scheduler's lock. False when the signal was raised before. */
  boolean enlist(AppThread thread) {
    sleeper = raised ? null : thread;
    raised = false;
    return sleeper != null;
  }

  /** Under the scheduler's lock. Gives the thread to wake, if there is one. */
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
