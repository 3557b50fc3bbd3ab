package dev.retake.device.probe;

import android.os.AsyncTask;
import android.os.Looper;
import java.util.Timer;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Receives the probes' calls wherever one thread's work comes to depend on another's. */
@SuppressWarnings("deprecation") // Apps still use AsyncTask.
public final class SyncProbes {
  private SyncProbes() {}

  /**
   * Notes that work is submitted. Any call that takes a runnable may have it run elsewhere, and
   * coroutines are dispatched so.
   */
  public static void submit(Object to, Object work, long delay, Object unit) {
    if (Probes.trace != null && work != null) {
      long millis =
          unit instanceof TimeUnit known ? known.toMillis(delay) : to instanceof Timer ? delay : 0;
      Probes.trace.submit(work, isSerial(to) ? to : null, Math.max(0, millis));
    }
  }

  public static void execute(Object task, Object executor) {
    if (Probes.trace != null) {
      submit(executor == null ? AsyncTask.SERIAL_EXECUTOR : executor, task, 0, null);
    }
  }

  public static void linkFuture(Object future, Object work) {
    if (Probes.trace != null && future != null && work != null && future != work) {
      Probes.trace.linkFuture(future, work);
    }
  }

  public static void begin(Object work) {
    if (Probes.trace != null && Looper.myLooper() == null) {
      Probes.trace.begin(work);
    }
  }

  public static void end(Object work) {
    if (Probes.trace != null) {
      Probes.trace.end(work);
    }
  }

  public static void start(Object thread) {
    if (Probes.trace != null && thread instanceof Thread started) {
      Probes.trace.fork(started);
    }
  }

  public static void join(Object thread) {
    if (Probes.trace != null && thread instanceof Thread joined && !joined.isAlive()) {
      Probes.trace.join(joined);
    }
  }

  public static void signal(Object object) {
    sync("signal", object);
  }

  public static void awaited(Object object) {
    sync("awaited", object);
  }

  public static void lock(Object object) {
    sync("lock", object);
  }

  public static void unlock(Object object) {
    sync("unlock", object);
  }

  /**
   * Mutes the thread for a class's initializer. The JVM orders that before each use, so it cannot
   * race.
   */
  public static void initializing(Object type) {
    if (Probes.trace != null) {
      Probes.trace.mute(1);
    }
  }

  public static void initialized(Object type) {
    if (Probes.trace != null) {
      Probes.trace.mute(-1);
    }
  }

  private static void sync(String kind, Object object) {
    if (Probes.trace != null && object != null) {
      Probes.trace.sync(kind, object);
    }
  }

  private static boolean isSerial(Object executor) {
    if (executor instanceof ThreadPoolExecutor pool) {
      boolean isFixed = pool instanceof ScheduledThreadPoolExecutor;
      return (isFixed ? pool.getCorePoolSize() : pool.getMaximumPoolSize()) == 1;
    }
    return executor instanceof Timer
        || executor != null
            && executor
                .getClass()
                .getName()
                .matches(".*(Executors\\$\\w*Delegated\\w+|SerialExecutor)");
  }
}
