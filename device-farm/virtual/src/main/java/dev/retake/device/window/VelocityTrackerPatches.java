package dev.retake.device.window;

import android.view.MotionEvent;
import dev.retake.device.reflect.Replaces;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Implements the native side of {@code VelocityTracker} by Android's method: the slope of a
 * parabola fitted to the last moments of each finger. So a finger that has come to rest does not
 * fling.
 *
 * <p>Android: {@code VelocityTracker#computeCurrentVelocity} in
 * frameworks/base/core/java/android/view/VelocityTracker.java.
 */
public final class VelocityTrackerPatches {
  private static final String TRACKER = "android.view.VelocityTracker#";

  /** Samples older than this are dropped, so that only the end of a gesture sets its speed. */
  private static final long HORIZON_MILLIS = 100;

  /**
   * A finger has stopped after this long with no event, since a screen reports a moving one more
   * often.
   */
  private static final long STOPPED_MILLIS = 40;

  private static final int MAX_SAMPLES = 20;
  private static final Map<Long, VelocityTrackerPatches> TRACKERS = new ConcurrentHashMap<>();
  private static final AtomicLong LAST_ID = new AtomicLong();

  private record Sample(long time, float[] place) {}

  /** Maps a pointer id to its samples, the latest first. */
  private final Map<Integer, ArrayDeque<Sample>> samples = new HashMap<>();

  private final Map<Integer, float[]> computed = new HashMap<>();
  private int activePointer;
  private long lastTime;

  private VelocityTrackerPatches() {}

  @Replaces(TRACKER + "nativeInitialize")
  static long open() {
    long id = LAST_ID.incrementAndGet();
    clear(id);
    return id;
  }

  @Replaces(TRACKER + "nativeDispose")
  static void close(long id) {
    TRACKERS.remove(id);
  }

  @Replaces(TRACKER + "nativeClear")
  static void clear(long id) {
    TRACKERS.put(id, new VelocityTrackerPatches());
  }

  @Replaces(TRACKER + "nativeAddMovement")
  static void addMovement(long id, MotionEvent event) {
    TRACKERS.get(id).add(event);
  }

  @Replaces(TRACKER + "nativeComputeCurrentVelocity")
  static void compute(long id, int millis, float most) {
    VelocityTrackerPatches tracker = TRACKERS.get(id);
    tracker.computed.clear();
    tracker.samples.forEach(
        (pointer, path) -> {
          float[] velocity = new float[2];
          for (int axis = 0; axis < velocity.length; axis++) {
            velocity[axis] = Math.max(-most, Math.min(most, (float) (slope(path, axis) * millis)));
          }
          tracker.computed.put(pointer, velocity);
        });
  }

  @Replaces(value = TRACKER + "nativeGetVelocity", since = 34)
  static float along(long id, int axis, int pointer) {
    VelocityTrackerPatches tracker = TRACKERS.get(id);
    float[] velocity = tracker.computed.get(pointer < 0 ? tracker.activePointer : pointer);
    return velocity == null || axis > MotionEvent.AXIS_Y ? 0 : velocity[axis];
  }

  @Replaces(value = TRACKER + "nativeGetXVelocity", until = 33)
  static float across(long id, int pointer) {
    return along(id, MotionEvent.AXIS_X, pointer);
  }

  @Replaces(value = TRACKER + "nativeGetYVelocity", until = 33)
  static float down(long id, int pointer) {
    return along(id, MotionEvent.AXIS_Y, pointer);
  }

  private void add(MotionEvent event) {
    int action = event.getActionMasked();
    if (action == MotionEvent.ACTION_DOWN || event.getEventTime() - lastTime > STOPPED_MILLIS) {
      samples.clear();
    }
    if (action == MotionEvent.ACTION_POINTER_DOWN) {
      samples.remove(event.getPointerId(event.getActionIndex()));
    } else if (action != MotionEvent.ACTION_DOWN && action != MotionEvent.ACTION_MOVE) {
      return;
    }
    lastTime = event.getEventTime();
    activePointer = event.getPointerId(0);
    for (int i = 0; i < event.getPointerCount(); i++) {
      ArrayDeque<Sample> path =
          samples.computeIfAbsent(event.getPointerId(i), unused -> new ArrayDeque<>());
      path.removeIf(old -> old.time == lastTime || lastTime - old.time > HORIZON_MILLIS);
      path.addFirst(new Sample(lastTime, new float[] {event.getX(i), event.getY(i)}));
      if (path.size() > MAX_SAMPLES) {
        path.removeLast();
      }
    }
  }

  /** Returns the speed at the latest sample, in pixels a millisecond. Two samples give a line. */
  private static double slope(ArrayDeque<Sample> path, int axis) {
    int count = path.size();
    double[] powers = new double[5];
    double[] moments = new double[3];
    for (Sample sample : path) {
      double time = sample.time - path.getFirst().time;
      for (int power = 0; power < powers.length; power++) {
        powers[power] += Math.pow(time, power);
      }
      for (int power = 0; power < moments.length; power++) {
        moments[power] += Math.pow(time, power) * sample.place[axis];
      }
    }
    double linear = powers[2] - powers[1] * powers[1] / count;
    double mixed = powers[3] - powers[1] * powers[2] / count;
    double square = powers[4] - powers[2] * powers[2] / count;
    double withLinear = moments[1] - powers[1] * moments[0] / count;
    double withSquare = moments[2] - powers[2] * moments[0] / count;
    return switch (count) {
      case 1 -> 0;
      case 2 -> withLinear / linear;
      default -> (withLinear * square - withSquare * mixed) / (linear * square - mixed * mixed);
    };
  }
}
