package dev.retake.device.control;

import android.app.ActivityThread;
import android.os.Handler;
import android.os.Looper;
import dev.retake.agent.protocol.Crash;
import dev.retake.device.crash.CrashClassifier;
import dev.retake.device.crash.StackTraces;
import dev.retake.device.host.Logcat;
import dev.retake.device.process.AppThreadGroup;
import dev.retake.device.process.ProcessExit;
import dev.retake.kernel.Clock;
import dev.retake.kernel.Scheduler;
import dev.retake.kernel.WallTime;
import dev.retake.port.Crashes;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Starts the app's main thread, waits for it, and reports an ANR when Android would.
 *
 * <p>Android: {@code ActivityThread#main} in
 * frameworks/base/core/java/android/app/ActivityThread.java.
 */
public final class MainThread implements Scheduler.ThreadWatcher {
  /** Android waits this long for an input event to be handled. */
  static final long INPUT_TIMEOUT_MILLIS = 5000;

  /** With no input waiting, Android notices a stuck main thread only after about this long. */
  public static final long IDLE_TIMEOUT_MILLIS = 20_000;

  /** These limits on processor time catch endless work, which takes no simulated time. */
  private static final long MAIN_CPU_LIMIT_MILLIS = 40_000;

  private static final long OTHER_CPU_LIMIT_MILLIS = 10_000;

  /**
   * Time-outs are this many times longer on the wall clock, since a JVM that is still loading
   * classes is slower than a phone.
   */
  private static final long WALL_CLOCK_ALLOWANCE = 4;

  /** The main thread's stack is twice a phone's 8 MiB, since the JVM's frames are larger. */
  private static final long STACK_BYTES = 16 << 20;

  private static volatile Thread thread;

  private final int maxThreads;

  private MainThread(int maxThreads) {
    this.maxThreads = maxThreads;
  }

  /** Runs {@code ActivityThread.main}, as the zygote does. */
  public static void start(int maxThreads) {
    AppThreadGroup app = new AppThreadGroup(CrashClassifier::classify);
    if (!WallTime.isOn()) {
      Scheduler.manage(app, maxThreads, new MainThread(maxThreads));
    }
    thread = app.newMainThread(() -> ActivityThread.main(null), STACK_BYTES);
    thread.start();
    await(() -> Looper.getMainLooper() != null, IDLE_TIMEOUT_MILLIS);
    // On the wall clock nothing else waits for the process to attach, and then to start the app.
    for (int message = 0; WallTime.isOn() && message < 2; message++) {
      run(() -> {}, IDLE_TIMEOUT_MILLIS);
    }
  }

  /** Runs a task after the messages that are due, and lets all that it sets off run too. */
  static void run(Runnable task, long timeoutMillis) {
    AtomicBoolean done = new AtomicBoolean();
    post(
        () -> {
          task.run();
          done.set(true);
          WallTime.wake();
        });
    await(done::get, timeoutMillis);
  }

  static void post(Runnable task) {
    Handler.createAsync(Looper.getMainLooper()).post(task);
  }

  public static void await(BooleanSupplier condition, long androidsMillis) {
    long timeoutMillis = WallTime.isOn() ? androidsMillis * WALL_CLOCK_ALLOWANCE : androidsMillis;
    if (!Scheduler.runUntil(Clock.uptimeNanos() + Clock.toNanos(timeoutMillis), condition)) {
      throw notResponding("was blocked for " + timeoutMillis / 1000 + " seconds");
    }
  }

  @Override
  public boolean mustWaitFor(Thread busy, long cpuMillis) {
    if (busy == thread && cpuMillis > MAIN_CPU_LIMIT_MILLIS) {
      throw notResponding("was busy for " + MAIN_CPU_LIMIT_MILLIS / 1000 + " seconds");
    } else if (busy != thread && cpuMillis > OTHER_CPU_LIMIT_MILLIS) {
      Logcat.info("Thread " + busy.getName() + " keeps running, so time moves on without it");
      return false;
    }
    return true;
  }

  @Override
  public void tooManyThreads() {
    throw ProcessExit.overLimit("the app has more than " + maxThreads + " threads");
  }

  private static Error notResponding(String how) {
    String message = "the main thread " + how;
    StackTraceElement top = thread.getStackTrace()[0];
    if (top.isNativeMethod() && top.getModuleName() == null) {
      return ProcessExit.fault("the virtual device is stuck in its own native code, at " + top);
    }
    StringBuilder stacks = new StringBuilder("ANR: " + message + "\n");
    Crashes.appendFrames(stacks, StackTraces.withoutInstrumentation(thread.getStackTrace()));
    Thread[] all = new Thread[thread.getThreadGroup().activeCount()];
    int count = thread.getThreadGroup().enumerate(all);
    for (int i = 0; i < count; i++) {
      if (all[i] != thread) {
        stacks.append("\nThread \"").append(all[i].getName()).append("\"\n");
        Crashes.appendFrames(stacks, StackTraces.withoutInstrumentation(all[i].getStackTrace()));
      }
    }
    return ProcessExit.crashed(Crash.notResponding(message, stacks.toString()));
  }
}
