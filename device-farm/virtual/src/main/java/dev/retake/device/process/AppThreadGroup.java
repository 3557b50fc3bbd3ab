package dev.retake.device.process;

import dev.retake.kernel.ProcessShutdown;

/**
 * Groups all the app's threads, and handles their uncaught exceptions as Android does.
 *
 * <p>Android: {@code RuntimeInit.KillApplicationHandler#uncaughtException} in
 * frameworks/base/core/java/com/android/internal/os/RuntimeInit.java.
 */
public final class AppThreadGroup extends ThreadGroup {
  /** Decides how an uncaught exception ends the process. */
  public interface Classifier {
    /** Returns the action that ends the process, which may run later or never. */
    Runnable classify(Thread thread, Throwable thrown);
  }

  /** This is the exit for the crash that the app's own handler is dealing with, or null. */
  private static volatile Runnable pendingExit;

  private final Classifier classifier;
  private volatile Thread mainThread;

  /** Makes the group, and installs the default handler that an app's own may pass a crash on to. */
  public AppThreadGroup(Classifier classifier) {
    super("app");
    this.classifier = classifier;
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) ->
            (pendingExit == null ? classifier.classify(thread, thrown) : pendingExit).run());
  }

  /** Makes the thread that the process cannot outlive, without starting it. */
  public Thread newMainThread(Runnable body, long stackBytes) {
    mainThread = new Thread(this, body, "main", stackBytes);
    return mainThread;
  }

  /** Returns whether the thread is one of the app's. */
  public static boolean contains(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    while (group != null && !(group instanceof AppThreadGroup)) {
      group = group.getParent();
    }
    return group != null;
  }

  /**
   * Ends the process at the app's own request. Within a crash handler, that counts as the crash.
   */
  public static Error exit(String how) {
    if (pendingExit != null) {
      pendingExit.run();
    }
    return ProcessExit.exited(how);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable thrown) {
    if (ProcessShutdown.hasBegun()) {
      return;
    }
    Runnable exit = classifier.classify(thread, thrown);
    pendingExit = exit;
    try {
      Thread.getDefaultUncaughtExceptionHandler().uncaughtException(thread, thrown);
    } catch (RuntimeException | Error brokenHandler) {
      exit.run();
    }
    // An app's handler may let it go on without one of its other threads.
    if (thread == mainThread) {
      exit.run();
    }
    pendingExit = null;
  }
}
