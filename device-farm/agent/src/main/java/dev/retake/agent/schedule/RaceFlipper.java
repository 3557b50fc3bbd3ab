package dev.retake.agent.schedule;

import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import dev.retake.agent.protocol.StreamPlan;
import dev.retake.agent.streams.StreamContext;
import dev.retake.port.Marks;
import dev.retake.port.Port;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds the app at one point of its schedule until another has been passed. It holds only where a
 * phone could be slow too: a thread, a timer, a source, or the person.
 */
public final class RaceFlipper {
  /** How often a held thread looks whether it may go on, which is about once a frame. */
  private static final long POLL_MILLIS = 20;

  /**
   * How long the main thread may be blocked by a hold. It is freed well before Android would report
   * an ANR.
   */
  private static final long MAX_MAIN_BLOCK_MILLIS = 1500;

  /** A point in the schedule: the nth time that a name comes up. */
  private static final class Point {
    final String name;
    int left;

    Point(StreamPlan.SchedulePoint point) {
      name = point == null ? null : point.name;
      left = point == null ? 0 : point.nth;
    }

    boolean isNow(String passed) {
      return passed.equals(name) && --left == 0;
    }
  }

  /** Whether the host asks for points at all. */
  final boolean isOn;

  private final StreamContext context;
  private final ScheduleSource schedule;
  private final Point at;
  private final Point until;
  private final long limit;
  private final int step;
  private final Handler main = new Handler(Looper.getMainLooper());

  /** Whether the app is being held. It is guarded by the schedule's lock, as are the points. */
  private boolean isHolding;

  private boolean hasGivenUp;
  private boolean holdsTimers;
  private boolean holdsMessages;
  private long deadline;
  private volatile long mainSeenAt;

  private final Runnable watch =
      new Runnable() {
        @Override
        public void run() {
          mainSeenAt = SystemClock.uptimeMillis();
          if (isHolding()) {
            main.postDelayed(this, Math.min(MAX_MAIN_BLOCK_MILLIS / 3, deadline - mainSeenAt));
          }
        }
      };

  RaceFlipper(StreamContext context, ScheduleSource schedule) {
    this.context = context;
    this.schedule = schedule;
    StreamPlan.Flip flip = context.plan.flip;
    isOn = flip != null;
    StreamPlan.Hold hold = isOn ? flip.hold : null;
    boolean isHere = hold != null && hold.launch == context.plan.launch;
    at = new Point(isHere ? hold.at : null);
    until = new Point(isHere ? hold.until : null);
    limit = isHere ? hold.limit : 0;
    step = isOn && hold == null ? flip.step : Integer.MAX_VALUE;
    if (isOn) {
      Marks.at("launch " + context.plan.launch + " in step " + context.marker().step, false);
    }
  }

  /**
   * Holds the host's thread if this step is the point. With nothing to hold, the recorded order is
   * still let go.
   */
  void beforeStep(Port port, int next) {
    if (next >= step) {
      schedule.freeOrder();
    }
    if (isOn && count("step " + next)) {
      while (isHolding()) {
        port.sleepUntil(SystemClock.uptimeMillis() + POLL_MILLIS);
      }
    }
    if (isOn) {
      Marks.at("step " + next, false);
    }
  }

  /** Blocks this thread if this is the point. */
  public void pass(String name) {
    pass(name, false);
  }

  void pass(String name, boolean opensEvent) {
    if (!isOn) {
      return;
    } else if (count(name)) {
      while (isHolding() && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(POLL_MILLIS * 1_000_000);
      }
      giveUp();
    }
    Marks.at(name, opensEvent);
  }

  /**
   * Returns whether a message of the main thread must wait. Timers keep their order, as a source
   * does.
   */
  boolean defers(String name, boolean isTimer) {
    if (isOn && count(name)) {
      holdsMessages = true;
      holdsTimers = isTimer;
    }
    return isHolding && holdsMessages && (holdsTimers ? isTimer : name.equals(at.name));
  }

  boolean isHolding() {
    synchronized (schedule) {
      long now = SystemClock.uptimeMillis();
      if (now >= deadline || now >= mainSeenAt + MAX_MAIN_BLOCK_MILLIS) {
        giveUp();
      }
      return isHolding;
    }
  }

  private void giveUp() {
    synchronized (schedule) {
      if (isHolding) {
        hasGivenUp = true;
        release("released");
      }
    }
  }

  /** Counts a point as passed, and returns whether the hold begins. */
  private boolean count(String name) {
    synchronized (schedule) {
      if (until.isNow(name) && (isHolding || hasGivenUp)) {
        release(isHolding ? "flipped" : "late");
      }
      if (!at.isNow(name)) {
        return false;
      }
      isHolding = true;
      mainSeenAt = SystemClock.uptimeMillis();
      deadline = mainSeenAt + limit;
      context.emit("schedule", "flip", "held");
      schedule.freeOrder();
      main.post(watch);
      return true;
    }
  }

  private void release(String outcome) {
    isHolding = false;
    context.emit("schedule", "flip", outcome);
    // The looper looks at its waiting messages after each one.
    main.post(watch);
  }
}
