package dev.retake.device.protocol;

import dev.retake.agent.protocol.Crash;
import dev.retake.agent.protocol.JsonValues;
import dev.retake.port.Json;
import dev.retake.port.Message;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONObject;

/** What the system side tells the host unasked, at any moment. */
public sealed interface SystemEvent {
  Message toMessage();

  /** Holds a line of the log, with the uptime in milliseconds. */
  record LogLine(long time, LogLevel level, String tag, String message) implements SystemEvent {
    @Override
    public Message toMessage() {
      JSONObject json = Json.of("event", "log", "time", time, "level", JsonValues.name(level));
      Json.put(json, "tag", tag);
      Json.put(json, "message", message);
      return new Message(json);
    }
  }

  /** Says that the agent on a bare device listens on the socket of this name. */
  record Listening(String name) implements SystemEvent {
    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "listening", "name", name));
    }
  }

  /** Tells how often the place in the code with this key was passed. */
  record Hit(int key, int count) {}

  /**
   * Holds what the probes have seen since their last report.
   *
   * @param broadcasts the system's broadcasts that the app listens for now
   */
  record Probed(List<Hit> hits, List<String> broadcasts, byte[] trace) implements SystemEvent {
    @Override
    public Message toMessage() {
      JSONArray pairs = new JSONArray();
      for (Hit hit : hits) {
        pairs.put(new JSONArray().put(hit.key).put(hit.count));
      }
      return new Message(
          Json.of("event", "probed", "hits", pairs, "broadcasts", new JSONArray(broadcasts)),
          trace);
    }
  }

  /** Says that the app has met something that the device lacks, and may go on by another path. */
  record Gap(String detail) implements SystemEvent {
    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "gap", "detail", detail));
    }
  }

  /**
   * Says why the app's process has ended.
   *
   * @param crash the crash, which is null unless the cause is {@link Cause#CRASHED}
   * @param detail the words for any other cause
   */
  record Died(Cause cause, Crash crash, String detail) implements SystemEvent {
    public enum Cause {
      CRASHED,
      EXITED,
      UNSUPPORTED,
      OVER_LIMIT,
      FAULT,
    }

    @Override
    public Message toMessage() {
      JSONObject json = Json.of("cause", JsonValues.name(cause), "detail", detail);
      Json.put(json, "crash", crash == null ? null : crash.toJson());
      Json.put(json, "event", "died");
      return new Message(json);
    }
  }
}
