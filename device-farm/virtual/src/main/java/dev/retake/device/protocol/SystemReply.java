package dev.retake.device.protocol;

import dev.retake.port.Json;
import dev.retake.port.Message;
import org.json.JSONArray;

/**
 * Answers a {@link BootRequest} or a {@link SystemRequest}.
 *
 * @param refusal why the request has not been carried out, or null if it has
 * @param tasks the saved tasks, or null unless they were asked for
 */
public record SystemReply(String refusal, JSONArray tasks) {
  public static SystemReply done() {
    return new SystemReply(null, null);
  }

  public static SystemReply refused(String why) {
    return new SystemReply(why, null);
  }

  public static SystemReply saved(JSONArray tasks) {
    return new SystemReply(null, tasks);
  }

  /** Returns the message, with the device's uptime in milliseconds. */
  public Message toMessage(long time) {
    return new Message(Json.of("refused", refusal, "tasks", tasks, "time", time));
  }
}
