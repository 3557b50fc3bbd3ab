package dev.retake.agent.streams;

import android.os.SystemClock;
import org.json.JSONArray;

/**
 * Plays the rows of a feed, each at the time in its first column. They begin when the app first
 * listens.
 */
public abstract class FeedPlayer implements Runnable {
  private final StreamContext context;
  private final JSONArray rows;
  private long began = -1;
  private int next;

  protected FeedPlayer(StreamContext context, JSONArray rows) {
    this.context = context;
    this.rows = rows;
  }

  protected abstract void play(JSONArray row);

  /**
   * Starts playing. Once it has begun, this only repeats the latest row, for a listener that is
   * new.
   */
  public final synchronized void start() {
    if (began < 0) {
      began = SystemClock.uptimeMillis();
    }
    next = Math.max(0, next - 1);
    stop();
    context.timer().post(this);
  }

  public final void stop() {
    context.timer().removeCallbacks(this);
  }

  @Override
  public final synchronized void run() {
    for (; next < rows.length(); next++) {
      long due = began + rows.optJSONArray(next).optLong(0);
      if (due > SystemClock.uptimeMillis()) {
        context.timer().postAtTime(this, due);
        return;
      }
      play(rows.optJSONArray(next));
    }
  }
}
