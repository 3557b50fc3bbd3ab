package dev.retake.port;

import java.util.ArrayList;
import java.util.List;
import org.json.JSONObject;

/** Describes an uncaught exception, alike for the agent and for a back end that sees it first. */
public final class Crashes {
  /** The most causes that are followed, since they can form a ring. */
  private static final int MAX_CAUSES = 20;

  /** The most frames of one exception, which keeps the report of a stack overflow short. */
  private static final int MAX_FRAMES = 200;

  /** The most characters of a message, which may quote a whole document. */
  private static final int MAX_MESSAGE_CHARS = 4000;

  /**
   * The prefixes of frames that only carry a call along, and that the app alone on a phone would
   * not have.
   */
  private static final String[] PLUMBING = {
    "dev.retake.agent.",
    "dev.retake.device.",
    "dev.retake.kernel.",
    "jdk.internal.reflect.",
    "jdk.proxy",
    "java.lang.invoke.",
    "java.lang.reflect.",
  };

  private Crashes() {}

  public static JSONObject describe(Thread thread, Throwable thrown) {
    List<Throwable> chain = causes(thrown);
    StringBuilder stack = new StringBuilder();
    for (Throwable cause : chain) {
      String message = message(cause);
      stack.append(cause == thrown ? "" : "Caused by: ").append(cause.getClass().getName());
      stack.append(message == null ? "" : ": " + message).append('\n');
      appendFrames(stack, cause.getStackTrace());
    }
    Throwable innermost = chain.get(chain.size() - 1);
    JSONObject crash = Json.of("exception", innermost.getClass().getName());
    Json.put(crash, "message", message(innermost));
    Json.put(crash, "thread", thread.getName());
    Json.put(crash, "stack", stack.toString());
    return crash;
  }

  /** Returns an exception and its causes, from the outermost to the innermost. */
  public static List<Throwable> causes(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = thrown; t != null && chain.size() < MAX_CAUSES; t = t.getCause()) {
      chain.add(t);
    }
    return chain;
  }

  public static void appendFrames(StringBuilder out, StackTraceElement[] frames) {
    for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
      StackTraceElement frame = frames[i];
      if (!isPlumbing(frame) && !(i > 0 && isCallbackStub(frame, frames[i - 1]))) {
        String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        String place = frame.getLineNumber() > 0 ? file + ":" + frame.getLineNumber() : file;
        out.append("\tat ").append(frame.getClassName()).append('.').append(frame.getMethodName());
        out.append('(').append(frame.isNativeMethod() ? "Native Method" : place).append(")\n");
      }
    }
    if (frames.length > MAX_FRAMES) {
      out.append("\t... ").append(frames.length - MAX_FRAMES).append(" more\n");
    }
  }

  /**
   * Returns whether a frame is a callback's stub, which has the name of the callback that it calls,
   * and no line.
   */
  private static boolean isCallbackStub(StackTraceElement frame, StackTraceElement called) {
    return frame.getLineNumber() <= 0
        && frame.getClassName().equals(called.getClassName())
        && frame.getMethodName().equals(called.getMethodName());
  }

  private static boolean isPlumbing(StackTraceElement frame) {
    for (String prefix : PLUMBING) {
      if (frame.getClassName().startsWith(prefix)) {
        return true;
      }
    }
    return isStub(frame);
  }

  /** Returns whether the rewriter put this frame between the app and a call that it intercepts. */
  public static boolean isStub(StackTraceElement frame) {
    return frame.getClassName().startsWith("dev.retake.stubs.")
        || frame.getMethodName().contains("$retake");
  }

  private static String message(Throwable thrown) {
    String message = thrown.getMessage();
    boolean tooLong = message != null && message.length() > MAX_MESSAGE_CHARS;
    return tooLong ? message.substring(0, MAX_MESSAGE_CHARS) + "..." : message;
  }
}
