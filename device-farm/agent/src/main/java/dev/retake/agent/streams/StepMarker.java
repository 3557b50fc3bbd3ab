package dev.retake.agent.streams;

import android.os.SystemClock;
import dev.retake.port.Json;
import org.json.JSONObject;

/** The start of a step, which ties the recording's time to this device's. */
public final class StepMarker {
  public final int step;

  /** The date that the recording had, in milliseconds, or zero. */
  public final long wall;

  /** The recording's time zone, or null when it has none. */
  public final String zone;

  private final long at;
  private final long uptime = SystemClock.uptimeMillis();

  StepMarker(JSONObject marker) {
    step = marker.optInt("step");
    at = marker.optLong("at");
    wall = marker.optLong("wall");
    zone = Json.string(marker, "zone");
  }

  /**
   * Returns the uptime at which an event is as long after this marker as it was in the recording.
   */
  public long due(RecordedEvent event) {
    return uptime + event.at - at;
  }
}
