package dev.retake.device.libcore;

import dev.retake.kernel.Clock;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;

/**
 * Replaces the app's weak references with ones that last a while, unless the app asks for a
 * collection. When the JVM collects differs from run to run, and apps count on luck: a queued
 * snackbar is held only weakly.
 */
public class AppWeakReference<T> extends WeakReference<T> {

  /** A referent is kept for this much simulated time, which outlasts a queued snackbar. */
  private static final long HOLD_MILLIS = 10_000;

  /** At most this many referents are kept, to bound the memory that they take. */
  private static final int MAX_HELD = 10_000;

  private record Held(Object referent, long until) {}

  private static final ArrayDeque<Held> HELD = new ArrayDeque<>();

  public AppWeakReference(T referent) {
    this(referent, null);
  }

  public AppWeakReference(T referent, ReferenceQueue<? super T> queue) {
    super(referent, queue);
    long now = Clock.uptimeMillis();
    synchronized (HELD) {
      while (!HELD.isEmpty() && (HELD.peek().until < now || HELD.size() == MAX_HELD)) {
        HELD.remove();
      }
      HELD.add(new Held(referent, now + HOLD_MILLIS));
    }
  }

  public static void collect() {
    synchronized (HELD) {
      HELD.clear();
    }
    System.gc();
  }

  public static void collect(Runtime runtime) {
    collect();
  }
}
