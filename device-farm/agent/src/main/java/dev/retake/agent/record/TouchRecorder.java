package dev.retake.agent.record;

import android.view.MotionEvent;
import android.view.View;
import dev.retake.agent.protocol.Observation;
import dev.retake.agent.protocol.Touch;
import dev.retake.agent.screen.Screen;
import java.util.ArrayList;
import java.util.List;

/** Journals every point of every gesture, in screen pixels. */
final class TouchRecorder {
  /** The index that stands for an event's own sample, as opposed to those in its history. */
  private static final int NEWEST = -1;

  private final Journal journal;

  /** The window of the gesture under way, or null. */
  private View root;

  private int window;
  private List<Touch.Pointer> lastPointers;

  TouchRecorder(Journal journal) {
    this.journal = journal;
  }

  void record(View in, MotionEvent event) {
    int action = event.getActionMasked();
    if (action == MotionEvent.ACTION_DOWN) {
      Screen screen = journal.appendScreen(event.getEventTime());
      window = screen == null ? -1 : screen.windowOf(in);
      root = window < 0 ? null : in;
    }
    Touch.Phase phase = phase(action);
    if (in != root || phase == null) {
      return;
    }
    for (int sample = 0; sample < event.getHistorySize(); sample++) {
      journal.append(event.getHistoricalEventTime(sample), touch(Touch.Phase.MOVE, event, sample));
    }
    journal.append(event.getEventTime(), touch(phase, event, NEWEST));
    if (action == MotionEvent.ACTION_UP || action == MotionEvent.ACTION_CANCEL) {
      root = null;
    }
  }

  /**
   * Ends the gesture in a window that has gone. One that a touch dismisses never hears of the
   * finger lifting.
   */
  void windowRemoved(View removed) {
    if (removed == root) {
      root = null;
      int pointer = lastPointers.get(0).id;
      journal.append(
          touch(lastPointers.size() == 1 ? Touch.Phase.UP : Touch.Phase.CANCEL, pointer));
    }
  }

  private Observation touch(Touch.Phase phase, MotionEvent event, int sample) {
    float left = event.getRawX() - event.getX();
    float top = event.getRawY() - event.getY();
    lastPointers = new ArrayList<>();
    for (int i = 0; i < event.getPointerCount(); i++) {
      float x = sample == NEWEST ? event.getX(i) : event.getHistoricalX(i, sample);
      float y = sample == NEWEST ? event.getY(i) : event.getHistoricalY(i, sample);
      lastPointers.add(new Touch.Pointer(event.getPointerId(i), left + x, top + y));
    }
    return touch(phase, event.getPointerId(event.getActionIndex()));
  }

  private Observation touch(Touch.Phase phase, int pointer) {
    return new Observation.Motion(window, new Touch(phase, pointer, lastPointers));
  }

  private static Touch.Phase phase(int action) {
    switch (action) {
      case MotionEvent.ACTION_DOWN:
      case MotionEvent.ACTION_POINTER_DOWN:
        return Touch.Phase.DOWN;
      case MotionEvent.ACTION_MOVE:
        return Touch.Phase.MOVE;
      case MotionEvent.ACTION_UP:
      case MotionEvent.ACTION_POINTER_UP:
        return Touch.Phase.UP;
      case MotionEvent.ACTION_CANCEL:
        return Touch.Phase.CANCEL;
      default:
        return null;
    }
  }
}
