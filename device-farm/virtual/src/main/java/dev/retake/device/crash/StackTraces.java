package dev.retake.device.crash;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Takes out of a stack trace what Robolectric's instrumenting has put in. */
public final class StackTraces {
  private static final String MOVED_BODY = "$$robo$$";

  /** Lists the packages whose frames only pass a call of the app's on to the framework. */
  private static final String[] FORWARDING_PACKAGES = {
    "org.robolectric.",
    "dev.retake.device.link.",
    "dev.retake.device.reflect.",
    "dev.retake.device.text.",
    "dev.retake.dex2jvm."
  };

  private StackTraces() {}

  public static StackTraceElement[] withoutInstrumentation(StackTraceElement[] frames) {
    List<StackTraceElement> kept = new ArrayList<>();
    for (StackTraceElement frame : frames) {
      String method = frame.getMethodName();
      if (method.startsWith(MOVED_BODY)) {
        method = method.substring(method.indexOf('$', MOVED_BODY.length()) + 1);
      }
      method =
          method.replace("__constructor__", "<init>").replace("__staticInitializer__", "<clinit>");
      StackTraceElement inner = kept.isEmpty() ? null : kept.getLast();
      boolean onlyForwards =
          inner != null
              && inner.getClassName().equals(frame.getClassName())
              && inner.getMethodName().equals(method)
              && frame.getClassLoaderName() != null
              && frame.getLineNumber() < 0;
      if (!onlyForwards
          && Stream.of(FORWARDING_PACKAGES).noneMatch(frame.getClassName()::startsWith)) {
        kept.add(
            new StackTraceElement(
                frame.getClassName(), method, frame.getFileName(), frame.getLineNumber()));
      }
    }
    return kept.toArray(new StackTraceElement[0]);
  }
}
