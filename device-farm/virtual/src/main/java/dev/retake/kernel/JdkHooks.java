package dev.retake.kernel;

import java.util.function.Consumer;

/**
 * Receives the calls that the JDK, the framework and the app make in place of the JVM's clocks and
 * waits. The app's threads get simulated time, and all others the real thing.
 */
public final class JdkHooks {
  /**
   * Time moves after this many reads in one turn, or a loop that watches the clock without blocking
   * would never end.
   */
  private static final int CLOCK_READS_BEFORE_TICK = 20_000;

  private static volatile Consumer<LinkageError> linkListener;

  private JdkHooks() {}

  /** Sets who hears of each linkage error as it is made, since the app may catch it. */
  public static void setLinkListener(Consumer<LinkageError> listener) {
    linkListener = listener;
  }

  public static void linkFailed(LinkageError error) {
    Consumer<LinkageError> listener = linkListener;
    if (listener != null) {
      listener.accept(error);
    }
  }

  public static long nanoTime() {
    return hasDevicesTime() ? Clock.uptimeNanos() : System.nanoTime();
  }

  public static long currentTimeMillis() {
    return hasDevicesTime() ? Clock.epochMillis() : System.currentTimeMillis();
  }

  private static boolean hasDevicesTime() {
    return WallTime.isOn() || Scheduler.current() != null;
  }

  /** Returns the nanoseconds since a given second, for {@code Instant.now}. */
  public static long getNanoTimeAdjustment(long epochSecond) {
    return (currentTimeMillis() - epochSecond * 1000) * Clock.NANOS_PER_MILLI;
  }

  /** Counts a clock read by the app's own code, where no lock of the system's is held. */
  public static void appReadsClock() {
    AppThread self = Scheduler.current();
    if (self != null && ++self.clockReads > CLOCK_READS_BEFORE_TICK) {
      Scheduler.sleep(self, Clock.after(Clock.NANOS_PER_MILLI));
      self.clockReads = CLOCK_READS_BEFORE_TICK - 10;
    }
  }

  public static void park(Object unsafe, boolean absolute, long time) {
    AppThread self = Scheduler.current();
    if (WallTime.isOn() && absolute) {
      JvmNatives.park(false, Math.max(1, Clock.toNanos(time - Clock.epochMillis())));
    } else if (self == null) {
      JvmNatives.park(absolute, time);
    } else if (absolute) {
      Scheduler.park(self, Clock.after(Clock.toNanos(time - Clock.epochMillis())));
    } else {
      Scheduler.park(self, time == 0 ? Long.MAX_VALUE : Clock.after(time));
    }
  }

  public static void unpark(Object unsafe, Object thread) {
    AppThread app = Scheduler.of((Thread) thread);
    if (app == null) {
      JvmNatives.unpark(thread);
    } else {
      Scheduler.unpark(app);
    }
  }

  /**
   * Sleeps on simulated time. Even for no time, the JVM's own sleep would make the thread look
   * blocked for a moment.
   */
  public static void sleep(long nanos) throws InterruptedException {
    AppThread self = Scheduler.current();
    if (self == null) {
      JvmNatives.sleep(nanos);
      return;
    }
    Scheduler.sleep(self, Clock.after(nanos));
    if (Thread.interrupted()) {
      throw new InterruptedException("sleep interrupted");
    }
  }

  public static void start0(Thread thread) {
    if (!Scheduler.admit(thread)) {
      JvmNatives.start(thread);
    }
  }

  /** A thread that waits for its first turn is alive already. */
  public static boolean alive(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.NEW
        ? Scheduler.of(thread) != null || thread.getState() == Thread.State.RUNNABLE
        : state != Thread.State.TERMINATED;
  }

  public static void yield0() {
    AppThread self = Scheduler.current();
    if (self == null) {
      JvmNatives.yield();
    } else {
      Scheduler.yield(self);
    }
  }

  /** Wakes a thread just before the JVM interrupts it. Its flag is set already. */
  public static Thread interrupting(Thread thread) {
    AppThread app = thread == Thread.currentThread() ? null : Scheduler.of(thread);
    if (app != null) {
      Scheduler.interrupted(app);
    }
    return thread;
  }

  /**
   * Returns an id to seed random numbers from, which must not depend on the threads that the JVM
   * has had.
   */
  public static long threadId(Thread thread) {
    AppThread app = Scheduler.of(thread);
    return app == null ? thread.threadId() : app.number;
  }

  public static void wait(Object monitor) throws InterruptedException {
    wait(monitor, 0, 0);
  }

  public static void wait(Object monitor, long millis) throws InterruptedException {
    wait(monitor, millis, 0);
  }

  /**
   * Waits on simulated time. Only an interrupt ends the wait of one chosen thread, so a time-out is
   * one in disguise.
   */
  public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
    AppThread self = Scheduler.current();
    if (self != null) {
      ProcessShutdown.check();
    }
    if (self == null || millis < 0 || nanos < 0 || millis == 0 && nanos == 0) {
      monitor.wait(millis, nanos);
      return;
    }
    TimeOut timeOut = new TimeOut(self.thread);
    Clock.Timer timer = Clock.afterMillis(Math.max(millis, 1), timeOut);
    try {
      monitor.wait();
    } catch (InterruptedException interrupt) {
      if (!timeOut.fired) {
        throw interrupt;
      }
    } finally {
      timer.cancel();
      if (timeOut.fired) {
        Thread.interrupted();
      }
      Scheduler.running(self);
    }
  }

  private static final class TimeOut implements Runnable {
    private final Thread thread;
    private volatile boolean fired;

    TimeOut(Thread thread) {
      this.thread = thread;
    }

    @Override
    public void run() {
      // A thread that has been notified is only waiting for the monitor.
      if (thread.getState() == Thread.State.WAITING) {
        fired = true;
        thread.interrupt();
      }
    }
  }
}
