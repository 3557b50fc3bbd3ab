package dev.retake.device.zygote;

import dev.retake.kernel.InitializerEvents;
import dev.retake.kernel.ProcessShutdown;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * Lets one JVM be the app's process many times. A phone forks each process from a zygote; a JVM
 * cannot fork, so this remembers the platform's static state and puts it back in place. What the
 * JVM has loaded, linked and compiled stays.
 *
 * <p>Android: {@code ZygoteInit#main} in
 * frameworks/base/core/java/com/android/internal/os/ZygoteInit.java.
 */
public final class Zygote {
  private static final boolean REUSABLE = Boolean.getBoolean("retake.reusable");
  private static final HeapSnapshot SNAPSHOT = new HeapSnapshot();

  private static final List<ResetHook> RESET_HOOKS = new ArrayList<>();
  private static Instrumentation jvm;

  private Zygote() {}

  /** Begins to watch class initializers. It must run before any class of the platform is loaded. */
  public static void prepare(Instrumentation jvm) {
    if (REUSABLE) {
      Zygote.jvm = jvm;
      jvm.addTransformer(new InitializerTransformer());
    }
  }

  public static boolean isReusable() {
    return REUSABLE;
  }

  /**
   * Takes the state that every process begins in. A class that comes later is taken as it is made.
   */
  public static void remember() {
    if (REUSABLE) {
      Properties properties = (Properties) System.getProperties().clone();
      addResetHook(
          () -> {
            System.setProperties((Properties) properties.clone());
            return null;
          });
      InitializerEvents.listen(SNAPSHOT::add);
      for (Class<?> type : jvm.getAllLoadedClasses()) {
        if (SnapshotScope.hasProcessState(type) && UnsafeAccess.isInitialized(type)) {
          SNAPSHOT.add(type);
        }
      }
    }
  }

  /**
   * Adds a hook for the rest of the JVM's life. Hooks run in the order in which they were added.
   */
  public static void addResetHook(ResetHook hook) {
    synchronized (RESET_HOOKS) {
      RESET_HOOKS.add(hook);
    }
  }

  /** Ends the process. Returns null if another can begin, or else why this JVM is spent. */
  public static String reset() throws InterruptedException {
    if (!REUSABLE || !ProcessShutdown.finish()) {
      return "a thread of the app would not end";
    }
    SNAPSHOT.restore();
    String spentReason = runResetHooks();
    // Hooks run the platform's code, which may change static fields again.
    return spentReason == null ? SNAPSHOT.restore() : spentReason;
  }

  /** Runs the hooks until one says that the JVM is spent, and returns its reason or null. */
  static String runResetHooks() {
    List<ResetHook> hooks;
    synchronized (RESET_HOOKS) {
      hooks = List.copyOf(RESET_HOOKS);
    }
    for (ResetHook hook : hooks) {
      String spentReason = hook.reset();
      if (spentReason != null) {
        return spentReason;
      }
    }
    return null;
  }

  /**
   * Points saved references at this process's main looper. It is new in each, but some classes keep
   * it in a constant.
   */
  public static void mainLooperIsReady() {
    if (REUSABLE) {
      SNAPSHOT.rebind();
    }
  }
}
