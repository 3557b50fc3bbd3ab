package dev.retake.agent.direct;

import android.os.Looper;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** Tells whether the app has work under way beside its main thread. */
final class BusyThreads {
  private final Set<Thread> endless = Collections.newSetFromMap(new WeakHashMap<Thread, Boolean>());

  /** Returns a thread that is busy, or null when there is none. */
  Thread busy() {
    Thread main = Looper.getMainLooper().getThread();
    Thread[] all = new Thread[main.getThreadGroup().activeCount()];
    for (int i = main.getThreadGroup().enumerate(all) - 1; i >= 0; i--) {
      Thread one = all[i];
      if (one != main && one != Thread.currentThread() && !endless.contains(one) && isBusy(one)) {
        return one;
      }
    }
    return null;
  }

  /** Stops counting a thread that never rests as busy. */
  void giveUpOn(Thread thread) {
    endless.add(thread);
  }

  /**
   * Returns whether a thread runs or sleeps. Sleeping stands for slow work. Any other wait is for
   * more to do.
   */
  private static boolean isBusy(Thread thread) {
    StackTraceElement[] frames = thread.getStackTrace();
    for (StackTraceElement frame : frames) {
      if (frame.getMethodName().equals("sleep")
          && frame.getClassName().equals("java.lang.Thread")) {
        return true;
      }
    }
    return thread.getState() == Thread.State.RUNNABLE
        && frames.length > 0
        && !frames[0].getMethodName().equals("nativePollOnce");
  }
}
