package dev.retake.agent.streams;

import dev.retake.port.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONObject;

/** Turns exceptions into JSON for a recording, and back. */
public final class ExceptionCodec {
  private ExceptionCodec() {}

  public static JSONObject encode(Throwable thrown) {
    Class<?> type = thrown.getClass();
    // An app can only catch what every Android has.
    while (!type.getName().matches("(javax?|android|org\\.apache\\.http)\\..*")) {
      type = type.getSuperclass();
    }
    return Json.of("exception", type.getName(), "message", thrown.getMessage());
  }

  /** Returns the recorded exception, or null for an outcome that is no failure. */
  public static Exception decode(JSONObject outcome) {
    String name = Json.string(outcome, "exception");
    if (name == null) {
      return null;
    }
    String message = Json.string(outcome, "message");
    Exception failure;
    try {
      failure =
          Class.forName(name)
              .asSubclass(Exception.class)
              .getConstructor(String.class)
              .newInstance(message);
    } catch (ReflectiveOperationException | ClassCastException unknown) {
      failure = new IOException(name + ": " + message);
    }
    // It is to look as if the app's own call had thrown it.
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!frame.getClassName().startsWith("dev.retake.agent.")) {
        frames.add(frame);
      }
    }
    failure.setStackTrace(frames.toArray(new StackTraceElement[0]));
    return failure;
  }
}
