package dev.retake.agent.protocol;

import dev.retake.port.Json;
import org.json.JSONObject;

/** The start of a step, as the recording has it. */
public final class Cue {
  public final int step;

  /** When the step began in the recording, in milliseconds. */
  public final long at;

  /** The date then, in milliseconds since 1970, or zero. */
  public final long wall;

  /** The time zone then, or null when the recording has none. */
  public final String zone;

  public Cue(JSONObject json) {
    step = json.optInt("step");
    at = json.optLong("at");
    wall = json.optLong("wall");
    zone = Json.string(json, "zone");
  }
}
