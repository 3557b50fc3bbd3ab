package dev.retake.device.boot;

import android.util.Log;
import dev.retake.device.host.Death;
import dev.retake.device.host.Lacks;
import dev.retake.device.host.Logcat;
import dev.retake.device.libcore.AppPatterns;
import dev.retake.device.system.Binders;
import dev.retake.kernel.Ending;
import dev.retake.kernel.Hooks;
import dev.retake.port.Crashes;
import java.io.IOException;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import java.util.stream.Stream;
import org.json.JSONObject;

/**
 * Decides whose fault an uncaught exception is. It is the app's crash only when nothing points to a
 * gap in this device, because blaming an app for a fault of ours sends people after a false bug.
 */
public final class Blame extends ThreadGroup {
  private static final List<String> NOT_ON_A_PHONE =
      List.of("org.robolectric.", "dev.retake.device.", "dev.retake.kernel.", "dev.retake.agent.");

  private static final int FAR_FROM_THE_APP = 4;

  /** The crash that the app's own handler is dealing with, which may end the process itself. */
  private static volatile Runnable pendingVerdict;

  Blame() {
    super("app");
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) ->
            (pendingVerdict == null ? verdict(thread, thrown) : pendingVerdict).run());
  }

  public static boolean isOfApp(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    while (group != null && !(group instanceof Blame)) {
      group = group.getParent();
    }
    return group != null;
  }

  /** The app ends its own process. */
  public static Error exit(String how) {
    if (pendingVerdict != null) {
      pendingVerdict.run();
    }
    return Death.exited(how);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable thrown) {
    if (Ending.hasBegun()) {
      return;
    }
    Runnable verdict = verdict(thread, thrown);
    pendingVerdict = verdict;
    try {
      Thread.getDefaultUncaughtExceptionHandler().uncaughtException(thread, thrown);
    } catch (RuntimeException | Error brokenHandler) {
      verdict.run();
    }
    // An app's handler may let it go on without one of its other threads.
    if (thread == MainThread.get()) {
      verdict.run();
    }
    pendingVerdict = null;
  }

  private static Runnable verdict(Thread thread, Throwable thrown) {
    List<Throwable> causes = Crashes.causes(thrown);
    if (causes.getLast() instanceof OutOfMemoryError) {
      return () -> Death.overLimit("the app ran out of memory: " + causes.getLast().getMessage());
    }
    String gap = gap(causes);
    String stack = Log.getStackTraceString(thrown);
    causes.forEach(cause -> cause.setStackTrace(Frames.asOnAPhone(cause.getStackTrace())));
    JSONObject crash = Crashes.describe(thread, thrown);
    if (gap == null) {
      return () -> Death.crashed(crash);
    }
    return () -> {
      Logcat.write("error", "Retake", stack);
      Death.unsupported(gap);
    };
  }

  /** What the device lacks, or null when a phone would have thrown the same. */
  private static String gap(List<Throwable> causes) {
    for (Throwable cause : causes) {
      String lack = LinkFailures.gap(cause);
      if (lack != null) {
        return lack;
      }
    }
    Throwable innermost = causes.getLast();
    StackTraceElement origin = origin(innermost);
    if (origin == null) {
      return null;
    } else if (NOT_ON_A_PHONE.stream().anyMatch(origin.getClassName()::startsWith)) {
      return isAndroidsAnswer(innermost) || isLibrarysAnswer(origin)
          ? null
          : "the virtual device does not support a call that the app made: "
              + innermost
              + " in "
              + origin;
    }
    boolean inFramework = origin.getClassLoaderName() != null;
    if (Lacks.justNow() != null) {
      return "the virtual device lacks " + Lacks.justNow();
    } else if (inFramework && isFrameworksOwnNull(innermost)) {
      return "Android's own code met a null that a phone would probably not have, in " + origin;
    } else if (inFramework
        && origin.isNativeMethod()
        && innermost instanceof UnsupportedOperationException) {
      return "the virtual device does not support " + origin + ": " + innermost.getMessage();
    } else if (innermost instanceof InaccessibleObjectException) {
      return "the app reaches into Java's library, which differs from Android's: "
          + innermost.getMessage();
    }

    if (innermost instanceof NullPointerException missing) {
      String call =
          inFramework && Binders.lastUnanswered() != null
              ? Binders.lastUnanswered()
              : Binders.unansweredBehind(missing);
      return call == null ? null : "the virtual device has no answer to " + call;
    }
    return null;
  }

  /** A field of the framework's is null, far from any call of the app's. Apps do leave mBase so. */
  private static boolean isFrameworksOwnNull(Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    boolean ofField =
        thrown instanceof NullPointerException
            && message.contains("because \"this.")
            && !message.contains("this.mBase");
    return ofField
        && Stream.of(thrown.getStackTrace())
            .limit(FAR_FROM_THE_APP)
            .allMatch(frame -> frame.getClassLoaderName() != null);
  }

  /** Our services and Robolectric's shadows refuse bad requests in the way that Android does. */
  private static boolean isAndroidsAnswer(Throwable thrown) {
    return thrown instanceof SecurityException
        || thrown instanceof InterruptedException
        || thrown instanceof IOException
        || thrown instanceof org.xml.sax.SAXException
        || thrown.getClass().getName().startsWith("android.");
  }

  /** These only pass the app's arguments on to the JDK, which refuses what Android would. */
  private static boolean isLibrarysAnswer(StackTraceElement origin) {
    return origin.getClassName().equals(Hooks.class.getName())
        || origin.getClassName().equals(AppPatterns.class.getName())
            && !origin.getMethodName().equals("compile");
  }

  /** The innermost frame that is not the JDK's, nor of what stands in for the app's connection. */
  private static StackTraceElement origin(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getModuleName() == null
          && !Crashes.isStub(frame)
          && !frame.getClassName().matches("dev\\.retake\\.agent\\.network\\.\\w*Connection")) {
        return frame;
      }
    }
    return null;
  }
}
