package dev.retake.kernel;

import java.util.TreeSet;

/**
 * Keeps simulated time, which stands still until the {@link Scheduler} moves it to the next timer.
 */
public final class Clock {
  public static final long NANOS_PER_MILLI = 1_000_000;

  /**
   * Guards all of the system's state, since a thread that time has left behind may call at any
   * moment.
   */
  public static final Object SYSTEM_LOCK = new Object();

  /**
   * The uptime starts here, since apps take a zero time for "never", and subtract intervals from
   * it.
   */
  private static final long BOOT_UPTIME_NANOS = 100_000 * NANOS_PER_MILLI;

  private static final TreeSet<Timer> TIMERS = new TreeSet<>();
  private static volatile long now = BOOT_UPTIME_NANOS;
  private static volatile long epochMillisAtZero;
  private static long timersMade;

  private Clock() {}

  /** Runs an action at a time. Timers of the same time run in the order of their making. */
  public static final class Timer implements Comparable<Timer> {
    private final long due;
    private final long order;
    private final Runnable action;

    private Timer(long due, Runnable action) {
      this.due = due;
      this.order = timersMade++;
      this.action = action;
    }

    public void cancel() {
      synchronized (TIMERS) {
        TIMERS.remove(this);
      }
    }

    @Override
    public int compareTo(Timer other) {
      return due != other.due ? Long.compare(due, other.due) : Long.compare(order, other.order);
    }
  }

  public static long uptimeNanos() {
    return WallTime.isOn() ? now + WallTime.elapsedNanos() : now;
  }

  public static long uptimeMillis() {
    return uptimeNanos() / NANOS_PER_MILLI;
  }

  public static long epochMillis() {
    return epochMillisAtZero + uptimeMillis();
  }

  /** Sets both clocks, before anything reads them. */
  public static void set(long uptimeMillis, long epochMillisAtZero) {
    now = Math.max(now, uptimeMillis * NANOS_PER_MILLI);
    Clock.epochMillisAtZero = epochMillisAtZero;
  }

  static void reset() {
    synchronized (TIMERS) {
      TIMERS.clear();
      now = BOOT_UPTIME_NANOS;
      timersMade = 0;
    }
  }

  /** Sets a timer. The action runs on the system's thread, while the app's threads are blocked. */
  public static Timer at(long uptimeNanos, Runnable action) {
    synchronized (TIMERS) {
      Timer timer = new Timer(uptimeNanos, action);
      TIMERS.add(timer);
      TIMERS.notify();
      return timer;
    }
  }

  public static Timer afterMillis(long millis, Runnable action) {
    return at(after(toNanos(millis)), action);
  }

  /** Returns the uptime after an interval, which may be as long as forever. */
  static long after(long nanos) {
    long from = uptimeNanos();
    return nanos > Long.MAX_VALUE - from ? Long.MAX_VALUE : from + Math.max(nanos, 0);
  }

  public static long toNanos(long millis) {
    return millis > Long.MAX_VALUE / NANOS_PER_MILLI ? Long.MAX_VALUE : millis * NANOS_PER_MILLI;
  }

  /** Waits on the wall clock until a timer is due, and runs it. */
  static void awaitNextTimer() throws InterruptedException {
    Timer next;
    synchronized (TIMERS) {
      while (TIMERS.isEmpty() || TIMERS.first().due > uptimeNanos()) {
        TIMERS.wait(
            TIMERS.isEmpty()
                ? 0
                : Math.max(1, (TIMERS.first().due - uptimeNanos()) / NANOS_PER_MILLI));
      }
      next = TIMERS.pollFirst();
    }
    synchronized (SYSTEM_LOCK) {
      next.action.run();
    }
  }

  /** Runs the first timer that is due by the limit. With none, moves to the limit and says so. */
  static boolean runNextTimer(long limit) {
    Timer next;
    synchronized (TIMERS) {
      next = TIMERS.isEmpty() || TIMERS.first().due > limit ? null : TIMERS.pollFirst();
    }
    now = Math.max(now, next == null ? limit : next.due);
    if (next != null) {
      next.action.run();
    }
    return next != null;
  }
}
