package dev.retake.agent.protocol;

import dev.retake.port.Crashes;
import dev.retake.port.Json;
import org.json.JSONObject;

/** An uncaught exception, or a main thread that has stopped responding. */
public final class Crash {
  /** The class of the innermost cause, or {@code ANR}. */
  public final String exception;

  /** The message of the innermost cause, or null. */
  public final String message;

  public final String thread;

  /** The stack as Java prints it, with every cause. */
  public final String stack;

  public Crash(String exception, String message, String thread, String stack) {
    this.exception = exception;
    this.message = message;
    this.thread = thread;
    this.stack = stack;
  }

  public static Crash uncaught(Thread thread, Throwable thrown) {
    JSONObject json = Crashes.describe(thread, thrown);
    return new Crash(
        json.optString("exception"),
        Json.string(json, "message"),
        json.optString("thread"),
        json.optString("stack"));
  }

  public static Crash notResponding(String message, String stack) {
    return new Crash("ANR", message, "main", stack);
  }

  public JSONObject toJson() {
    return Json.of("exception", exception, "message", message, "thread", thread, "stack", stack);
  }
}
