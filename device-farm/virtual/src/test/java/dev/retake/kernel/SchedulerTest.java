package dev.retake.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The JDK is not patched here, so these threads call the hooks themselves. */
class SchedulerTest implements Scheduler.ThreadWatcher {
  private static final int MAX_THREADS = 8;

  private final ThreadGroup app = new ThreadGroup("app");
  private final List<String> events = Collections.synchronizedList(new ArrayList<>());
  private final long startMillis = Clock.uptimeMillis();

  private interface Body {
    void run() throws InterruptedException;
  }

  @BeforeEach
  void manage() {
    Scheduler.manage(app, MAX_THREADS, this);
  }

  @AfterEach
  void endProcess() throws InterruptedException {
    assertTrue(ProcessShutdown.finish());
  }

  @Override
  public boolean mustWaitFor(Thread thread, long cpuMillis) {
    return true;
  }

  @Override
  public void tooManyThreads() {
    note("too many");
  }

  @Test
  void threadsTakeTurnsInTheOrderInWhichTheyBecameReady() {
    for (String name : List.of("a", "b", "c")) {
      start(
          () -> {
            note(name);
            JdkHooks.yield0();
            note(name);
          });
    }
    runFor(0);
    assertEquals(List.of("a@0", "b@0", "c@0", "a@0", "b@0", "c@0"), events);
  }

  @Test
  void sleepersWakeAtTheirSimulatedTimes() {
    for (long millis : new long[] {3_600_000, 5}) {
      start(
          () -> {
            JdkHooks.sleep(Clock.toNanos(millis));
            note("woke");
          });
    }
    runFor(7_200_000);
    assertEquals(List.of("woke@5", "woke@3600000"), events);
  }

  @Test
  void anEarlyUnparkEndsOnlyTheNextPark() {
    Thread thread =
        start(
            () -> {
              for (int i = 0; i < 2; i++) {
                JdkHooks.park(null, false, Clock.toNanos(10));
                note("on");
              }
            });
    JdkHooks.unpark(null, thread);
    runFor(100);
    assertEquals(List.of("on@0", "on@10"), events);
  }

  @Test
  void aSignalWakesItsLooperBeforeTheTimeOut() {
    LooperSignal signal = new LooperSignal();
    start(
        () -> {
          signal.await(50);
          note("raised");
          signal.await(50);
          note("timed out");
        });
    Clock.afterMillis(7, signal::raise);
    runFor(100);
    assertEquals(List.of("raised@7", "timed out@57"), events);
  }

  @Test
  void aLoopThatOnlyWatchesTheClockEnds() {
    start(
        () -> {
          while (Clock.uptimeMillis() < startMillis + 3) {
            JdkHooks.appReadsClock();
          }
          note("done");
        });
    runFor(100);
    assertEquals(List.of("done@3"), events);
  }

  @Test
  void timeWaitsForExternalWorkAndAdvancesItBeforeTheAppRuns() {
    Scheduler.addExternalWork(
        new ExternalWork() {
          private int polls;

          @Override
          public boolean isIdle() {
            if (++polls == 3) {
              note("idle");
            }
            return polls >= 3;
          }

          @Override
          public void advanceTo(long uptimeNanos) {
            assertEquals(Clock.uptimeNanos(), uptimeNanos);
            note("advanced");
          }
        });
    start(
        () -> {
          JdkHooks.sleep(Clock.toNanos(5));
          note("woke");
        });
    runFor(10);
    assertEquals(List.of("advanced@0", "idle@0", "advanced@5", "woke@5"), events);
  }

  @Test
  void theWatcherHearsOfTheThreadPastTheLimit() {
    for (int i = 0; i <= MAX_THREADS; i++) {
      start(() -> {});
    }
    assertEquals(List.of("too many@0"), events);
  }

  @Test
  void endingTheProcessUnwindsItsThreadsAndForgetsItsWork() throws InterruptedException {
    Thread sleeper = start(() -> JdkHooks.sleep(Long.MAX_VALUE));
    runFor(10);
    Scheduler.addExternalWork(() -> events.add("asked"));
    assertTrue(ProcessShutdown.finish());
    assertEquals(Thread.State.TERMINATED, sleeper.getState());
    manage();
    runFor(10);
    assertEquals(List.of("ended@10"), events);
  }

  private Thread start(Body body) {
    Thread thread =
        new Thread(
            app,
            () -> {
              try {
                body.run();
              } catch (InterruptedException | ProcessEndedError ended) {
                note("ended");
              }
            });
    JdkHooks.start0(thread);
    return thread;
  }

  private void note(String event) {
    events.add(event + "@" + (Clock.uptimeMillis() - startMillis));
  }

  private static void runFor(long millis) {
    Scheduler.runUntil(Clock.after(Clock.toNanos(millis)), () -> false);
  }
}
