package dev.retake.agent.world;

import android.os.SystemClock;
import dev.retake.port.Json;
import org.json.JSONObject;

/** The start of a step, which ties the recording's time to this device's. */
public final class Cue {
  public final int step;

  /** The date that the recording had, in milliseconds, or zero. */
  public final long wall;

  /** Null when the recording has none. */
  public final String zone;

  private final long at;
  private final long uptime = SystemClock.uptimeMillis();

  Cue(JSONObject cue) {
    step = cue.optInt("step");
    at = cue.optLong("at");
    wall = cue.optLong("wall");
    zone = Json.string(cue, "zone");
  }

  /** The uptime at which it is as long after this cue as it was in the recording. */
  public long due(Clip clip) {
    return uptime + clip.at - at;
  }
}
