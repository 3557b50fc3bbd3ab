package dev.retake.agent.protocol;

import org.json.JSONException;
import org.json.JSONObject;

/** An event that is JSON already: one that a tester's port hears, or reads back from its file. */
public final class EncodedEvent {
  /** What an event is about. */
  public enum Subject {
    BEGINNING,
    SCREEN,
    TEXT,
    OTHER_INPUT,
    STREAM,
    NOTICE,
    CRASH,
    OTHER,
  }

  private final JSONObject json;

  public EncodedEvent(JSONObject json) {
    this.json = json;
  }

  public Subject subject() {
    switch (json.optString("event")) {
      case "begin":
        return Subject.BEGINNING;
      case "journal":
        String type = json.optJSONObject("entry").optString("type");
        return type.equals("screen")
            ? Subject.SCREEN
            : type.equals("text") ? Subject.TEXT : Subject.OTHER_INPUT;
      case "settled":
        return Subject.SCREEN;
      case "stream":
        return json.optString("kind").equals("notice") ? Subject.NOTICE : Subject.STREAM;
      case "crash":
        return Subject.CRASH;
      default:
        return Subject.OTHER;
    }
  }

  public boolean isJournalEntry() {
    return json.has("entry");
  }

  /** Returns the touch in a journal entry, or null when it holds something else. */
  public Touch touch() {
    JSONObject entry = json.optJSONObject("entry");
    try {
      return entry.optString("type").equals("touch") ? Touch.parse(entry) : null;
    } catch (JSONException notOurs) {
      throw new IllegalStateException(notOurs);
    }
  }

  /** Returns the name of the event's stream, which is empty when it belongs to none. */
  public String stream() {
    return json.optString("stream");
  }

  /** Returns whether the event's blob is a screen tree. */
  public boolean isSnapshot() {
    return json.optString("kind").equals("snapshot");
  }

  /** Returns the screen tree in the event, or null. A change to it shows in {@link #body}. */
  public JSONObject screen() {
    return (json.has("entry") ? json.optJSONObject("entry") : json).optJSONObject("screen");
  }

  /** Returns the uptime of a {@link Subject#BEGINNING}. */
  public long uptimeAtBeginning() throws JSONException {
    return json.getJSONObject("clock").getLong("uptime");
  }

  public byte[] body() {
    return MessageFraming.encode(json);
  }
}
