package dev.retake.agent.screen;

import android.os.SystemClock;
import android.widget.Toast;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Tracks the app's toasts that show or wait for their turn. The system keeps this queue and an app
 * cannot read it, so this one follows the same rules.
 *
 * <p>See {@code NotificationManagerService#MAX_PACKAGE_TOASTS} in
 * frameworks/base/services/core/java/com/android/server/notification/NotificationManagerService.java,
 * and {@code SHORT_DELAY} and {@code LONG_DELAY} beside it.
 */
public final class ToastQueue {
  /** The most toasts that Android queues for one app. */
  private static final int MAX_QUEUED = 5;

  private static final long SHORT_MILLIS = 2000;
  private static final long LONG_MILLIS = 3500;

  private static final class Entry {
    /** The toast, held weakly because it holds its activity, which a leak detector would report. */
    final WeakReference<Toast> toast;

    final String text;
    final long millis;

    Entry(Toast toast, String text) {
      this.toast = new WeakReference<>(toast);
      this.text = text;
      millis = toast.getDuration() == Toast.LENGTH_LONG ? LONG_MILLIS : SHORT_MILLIS;
    }
  }

  private final List<Entry> entries = new ArrayList<>();

  /** The uptime at which the first entry began to show. */
  private long shownAt;

  /**
   * Queues a toast. {@code text} is null for one that the app draws, which has a window of its own.
   */
  public synchronized void add(Toast toast, String text) {
    dropExpired();
    if (entries.isEmpty()) {
      shownAt = SystemClock.uptimeMillis();
    }
    if (entries.size() < MAX_QUEUED && indexOf(toast) < 0) {
      entries.add(new Entry(toast, text));
    }
  }

  public synchronized void cancel(Toast toast) {
    dropExpired();
    int index = indexOf(toast);
    if (index == 0) {
      shownAt = SystemClock.uptimeMillis();
    }
    if (index >= 0) {
      entries.remove(index);
    }
  }

  /** Returns the text that the system draws now, or null. */
  synchronized String showingText() {
    dropExpired();
    return entries.isEmpty() ? null : entries.get(0).text;
  }

  private void dropExpired() {
    while (!entries.isEmpty() && shownAt + entries.get(0).millis <= SystemClock.uptimeMillis()) {
      shownAt += entries.remove(0).millis;
    }
  }

  private int indexOf(Toast toast) {
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).toast.get() == toast) {
        return i;
      }
    }
    return -1;
  }
}
