package dev.retake.agent.protocol;

import dev.retake.port.Json;
import dev.retake.port.Message;
import org.json.JSONObject;

/** What the agent tells the host unasked, at any moment. Times are milliseconds of uptime. */
public abstract class AgentEvent {
  AgentEvent() {}

  public abstract Message toMessage();

  /** Is the first thing that an agent says, with the versions of the protocol that it speaks. */
  public static final class Hello extends AgentEvent {
    /** A host of an earlier version would store the passwords that the agent tells it. */
    private static final int OLDEST_VERSION = 4;

    private static final int NEWEST_VERSION = 4;

    private final int pid;

    public Hello(int pid) {
      this.pid = pid;
    }

    @Override
    public Message toMessage() {
      return new Message(
          Json.of(
              "event", "hello", "pid", pid, "oldest", OLDEST_VERSION, "newest", NEWEST_VERSION));
    }
  }

  /** Appends an observation to the journal. */
  public static final class JournalEntry extends AgentEvent {
    private final long time;
    private final Observation observation;

    public JournalEntry(long time, Observation observation) {
      this.time = time;
      this.observation = observation;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "journal", "entry", observation.toJson(time)));
    }
  }

  /** Holds one event of a stream. */
  public static final class Stream extends AgentEvent {
    private final long at;
    private final String stream;
    private final String kind;
    private final String key;
    private final JSONObject data;
    private final byte[] bytes;

    /** Takes the event's parts. {@code data} and {@code bytes} may be null. */
    public Stream(long at, String stream, String kind, String key, JSONObject data, byte[] bytes) {
      this.at = at;
      this.stream = stream;
      this.kind = kind;
      this.key = key;
      this.data = data;
      this.bytes = bytes;
    }

    @Override
    public Message toMessage() {
      JSONObject json = Json.of("event", "stream", "at", at, "stream", stream);
      Json.put(json, "kind", kind);
      Json.put(json, "key", key);
      Json.put(json, "data", data);
      return bytes == null ? new Message(json) : new Message(json, bytes);
    }
  }

  /** Says that the app has crashed. */
  public static final class Crashed extends AgentEvent {
    private final long time;
    private final Crash crash;

    public Crashed(long time, Crash crash) {
      this.time = time;
      this.crash = crash;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "crash", "crash", crash.toJson(), "time", time));
    }
  }

  /** Says that the agent has missed something, so that the journal cannot be trusted from here. */
  public static final class Fault extends AgentEvent {
    private final String detail;

    public Fault(String detail) {
      this.detail = detail;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "fault", "detail", detail));
    }
  }
}
