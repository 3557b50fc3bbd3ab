package dev.retake.agent.input;

import android.view.InputDevice;
import android.view.MotionEvent;
import dev.retake.agent.protocol.Touch;
import dev.retake.agent.util.RefusedException;

/** Makes the motion events that a touch screen would. */
final class MotionEventFactory {
  /**
   * Android's limit on fingers. See {@code MAX_POINTERS} in
   * frameworks/native/include/input/Input.h.
   */
  private static final int MAX_POINTERS = 16;

  /** Android's highest pointer id, {@code MAX_POINTER_ID} in the same file. */
  private static final int MAX_POINTER_ID = 31;

  /** The size of a touch, as a share of the largest that a screen can sense. */
  private static final float FINGER_SIZE = 0.1f;

  private long downTime;

  MotionEvent event(Touch touch, long time) {
    int count = touch.pointers.size();
    if (count == 0 || count > MAX_POINTERS) {
      throw RefusedException.because("a touch must have from 1 to " + MAX_POINTERS + " fingers");
    }
    MotionEvent.PointerProperties[] fingers = new MotionEvent.PointerProperties[count];
    MotionEvent.PointerCoords[] points = new MotionEvent.PointerCoords[count];
    int changed = 0;
    for (int i = 0; i < count; i++) {
      Touch.Pointer pointer = touch.pointers.get(i);
      fingers[i] = new MotionEvent.PointerProperties();
      fingers[i].id = Math.min(pointer.id, MAX_POINTER_ID);
      fingers[i].toolType = MotionEvent.TOOL_TYPE_FINGER;
      points[i] = new MotionEvent.PointerCoords();
      points[i].x = pointer.x;
      points[i].y = pointer.y;
      points[i].pressure = 1;
      points[i].size = FINGER_SIZE;
      changed = fingers[i].id == touch.pointer ? i : changed;
    }
    int action = action(touch.phase, count, changed);
    downTime = action == MotionEvent.ACTION_DOWN ? time : downTime;
    int source = InputDevice.SOURCE_TOUCHSCREEN;
    return MotionEvent.obtain(
        downTime, time, action, count, fingers, points, 0, 0, 1, 1, 0, 0, source, 0);
  }

  private static int action(Touch.Phase phase, int count, int changed) {
    int index = changed << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
    switch (phase) {
      case DOWN:
        return count == 1 ? MotionEvent.ACTION_DOWN : MotionEvent.ACTION_POINTER_DOWN | index;
      case UP:
        return count == 1 ? MotionEvent.ACTION_UP : MotionEvent.ACTION_POINTER_UP | index;
      case MOVE:
        return MotionEvent.ACTION_MOVE;
      default:
        return MotionEvent.ACTION_CANCEL;
    }
  }
}
