package dev.retake.agent.world;

import android.os.SystemClock;
import org.json.JSONArray;

/** Rows of a feed, each with its time first. They begin when the app first listens. */
public abstract class Track implements Runnable {
  private final Stage stage;
  private final JSONArray rows;
  private long began = -1;
  private int next;

  protected Track(Stage stage, JSONArray rows) {
    this.stage = stage;
    this.rows = rows;
  }

  protected abstract void play(JSONArray row);

  /** Once it has begun, this only repeats the latest row, for a listener that is new. */
  public final synchronized void start() {
    if (began < 0) {
      began = SystemClock.uptimeMillis();
    }
    next = Math.max(0, next - 1);
    stop();
    stage.timer().post(this);
  }

  public final void stop() {
    stage.timer().removeCallbacks(this);
  }

  @Override
  public final synchronized void run() {
    for (; next < rows.length(); next++) {
      long due = began + rows.optJSONArray(next).optLong(0);
      if (due > SystemClock.uptimeMillis()) {
        stage.timer().postAtTime(this, due);
        return;
      }
      play(rows.optJSONArray(next));
    }
  }
}
