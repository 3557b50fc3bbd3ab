package dev.retake.device.zygote;

import dev.retake.kernel.Ending;
import dev.retake.kernel.Initializers;
import java.lang.instrument.Instrumentation;
import java.util.Properties;

/**
 * Lets one JVM be the app's process many times. A phone forks each process from a zygote; a JVM
 * cannot fork, so this remembers the platform's static state and puts it back in place. What the
 * JVM has loaded, linked and compiled stays.
 */
public final class Zygote {
  private static final boolean REUSABLE = Boolean.getBoolean("retake.reusable");
  private static final Snapshot SNAPSHOT = new Snapshot();

  private static Instrumentation jvm;
  private static Properties properties;

  private Zygote() {}

  /** It must run before any class of the platform is loaded. */
  public static void prepare(Instrumentation jvm) {
    if (REUSABLE) {
      Zygote.jvm = jvm;
      jvm.addTransformer(new InitializerWatch());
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
      properties = (Properties) System.getProperties().clone();
      Initializers.listen(SNAPSHOT::add);
      for (Class<?> type : jvm.getAllLoadedClasses()) {
        if (Scope.hasStateOfProcess(type) && Memory.isInitialized(type)) {
          SNAPSHOT.add(type);
        }
      }
    }
  }

  /** Ends the process. Gives null if another can begin, and otherwise the reason why not. */
  @SuppressWarnings("removal") // Android has finalizers.
  public static String reset() throws InterruptedException {
    if (!REUSABLE || !Ending.finish()) {
      return "a thread of the app would not end";
    }
    SNAPSHOT.restore();
    // Bitmaps, databases and the renderer go only with their owners, whose finalizers may leave
    // traces.
    System.gc();
    System.runFinalization();
    System.setProperties((Properties) properties.clone());
    return SNAPSHOT.restore();
  }

  /** The main looper is new in each process, but some classes keep it in a constant. */
  public static void mainLooperIsReady() {
    if (REUSABLE) {
      SNAPSHOT.rebind();
    }
  }
}
