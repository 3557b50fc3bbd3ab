package dev.retake.kernel;

/** What the scheduler knows of one of the app's threads. Guarded by the scheduler's lock. */
final class AppThread {
  enum RunState {
    /** It has been started, but waits for its first turn. */
    NEW,
    /** It has had its turn. It may since have blocked in a way that has no hook. */
    RUNNING,
    BLOCKED,
    /** It has been woken, and waits for its turn. */
    READY,
  }

  final Thread thread;

  /** Its place among the threads that this process has started. */
  final long number;

  RunState state = RunState.NEW;

  /** What {@code LockSupport.unpark} left for the next {@code park}. */
  boolean permit;

  /** It is blocked in {@code park}, which alone {@code unpark} ends. */
  boolean parked;

  /** Ends its present block, if that has a time limit. */
  Clock.Timer timer;

  /** It has been given its turn, and has not yet taken it up. */
  volatile boolean resuming;

  /** Set for the handoff, under this object's own monitor. */
  boolean mayRun;

  /** How often it had called {@code wait} when it was last interrupted out of one, or -1. */
  long waitsWhenInterrupted = -1;

  /** It holds the processor, and time moves on without it. */
  boolean endless;

  /** It is blocked in native code, and time moves on until it works again. */
  boolean stalled;

  /** Its processor time when it was first seen busy in this turn, or -1. */
  long cpuAtTurn = -1;

  long cpuLastSeen;
  long realTimeLastProgress;

  /** How often it has read the clock in this turn. */
  int clockReads;

  AppThread(Thread thread, long number) {
    this.number = number;
    this.thread = thread;
  }

  void beginTurn() {
    state = RunState.RUNNING;
    endWatch();
    clockReads = 0;
  }

  void endWatch() {
    endless = false;
    stalled = false;
    cpuAtTurn = -1;
    waitsWhenInterrupted = -1;
  }
}
