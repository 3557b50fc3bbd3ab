package dev.retake.agent.streams;

import android.os.SystemClock;
import dev.retake.agent.protocol.Feed;
import java.util.List;

/** Plays the rows of a feed, each at its time. They begin when the app first listens. */
public abstract class FeedPlayer<R extends Feed.Row> implements Runnable {
  private final StreamContext context;
  private final List<R> rows;
  private long began = -1;
  private int next;

  protected FeedPlayer(StreamContext context, List<R> rows) {
    this.context = context;
    this.rows = rows;
  }

  protected abstract void play(R row);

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
    for (; next < rows.size(); next++) {
      long due = began + rows.get(next).after;
      if (due > SystemClock.uptimeMillis()) {
        context.timer().postAtTime(this, due);
        return;
      }
      play(rows.get(next));
    }
  }
}
