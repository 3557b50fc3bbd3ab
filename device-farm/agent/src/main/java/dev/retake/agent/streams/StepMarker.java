package dev.retake.agent.streams;

import android.os.SystemClock;
import dev.retake.agent.protocol.Cue;

/** The start of a step, which ties the recording's time to this device's. */
public final class StepMarker {
  public final int step;

  /** The date that the recording had, in milliseconds, or zero. */
  public final long wall;

  /** The recording's time zone, or null when it has none. */
  public final String zone;

  private final long at;
  private final long uptime = SystemClock.uptimeMillis();

  StepMarker(Cue cue) {
    step = cue.step;
    at = cue.at;
    wall = cue.wall;
    zone = cue.zone;
  }

  /**
   * Returns the uptime at which an event is as long after this marker as it was in the recording.
   */
  public long due(RecordedEvent event) {
    return uptime + event.at - at;
  }
}
