package dev.retake.device.window;

import android.view.MotionEvent;
import dev.retake.device.reflect.Replaces;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Gives a view only the pointers that are on it. Since API 35 that is native code, which this
 * device lacks.
 *
 * <p>Android: {@code MotionEvent#split} in frameworks/base/core/java/android/view/MotionEvent.java.
 */
public final class MotionEventPatches {
  private MotionEventPatches() {}

  @Replaces(value = "android.view.MotionEvent#split", since = 35)
  static MotionEvent split(MotionEvent event, int idBits) {
    int[] kept =
        IntStream.range(0, event.getPointerCount())
            .filter(index -> (idBits & 1 << event.getPointerId(index)) != 0)
            .toArray();
    var properties = new MotionEvent.PointerProperties[kept.length];
    var points = new MotionEvent.PointerCoords[kept.length];
    for (int i = 0; i < kept.length; i++) {
      properties[i] = new MotionEvent.PointerProperties();
      points[i] = new MotionEvent.PointerCoords();
      event.getPointerProperties(kept[i], properties[i]);
      event.getPointerCoords(kept[i], points[i]);
      points[i].x = event.getRawX(kept[i]);
      points[i].y = event.getRawY(kept[i]);
    }
    MotionEvent part =
        MotionEvent.obtain(
            event.getDownTime(),
            event.getEventTime(),
            action(event, kept),
            kept.length,
            properties,
            points,
            event.getMetaState(),
            event.getButtonState(),
            event.getXPrecision(),
            event.getYPrecision(),
            event.getDeviceId(),
            event.getEdgeFlags(),
            event.getSource(),
            event.getFlags());
    part.offsetLocation(event.getX() - event.getRawX(), event.getY() - event.getRawY());
    return part;
  }

  private static int action(MotionEvent event, int[] kept) {
    int action = event.getActionMasked();
    if (action != MotionEvent.ACTION_POINTER_DOWN && action != MotionEvent.ACTION_POINTER_UP) {
      return action;
    }
    int changed = Arrays.binarySearch(kept, event.getActionIndex());
    if (changed < 0) {
      return MotionEvent.ACTION_MOVE;
    } else if (kept.length == 1) {
      return action == MotionEvent.ACTION_POINTER_DOWN
          ? MotionEvent.ACTION_DOWN
          : MotionEvent.ACTION_UP;
    }
    return action | changed << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
  }
}
