package dev.retake.agent.record;

import android.view.MotionEvent;
import android.view.View;
import dev.retake.agent.screen.Screen;
import dev.retake.port.Json;
import org.json.JSONArray;
import org.json.JSONObject;

/** Journals every point of every gesture, in screen pixels. */
final class TouchRecorder {
  /** The index that stands for an event's own sample, as opposed to those in its history. */
  private static final int NEWEST = -1;

  private final Journal journal;

  /** The window of the gesture under way, or null. */
  private View root;

  private int window;
  private JSONArray lastPointers;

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
    String phase = phase(action);
    if (in != root || phase == null) {
      return;
    }
    for (int sample = 0; sample < event.getHistorySize(); sample++) {
      journal.append(event.getHistoricalEventTime(sample), "touch", touch("move", event, sample));
    }
    journal.append(event.getEventTime(), "touch", touch(phase, event, NEWEST));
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
      int pointer = lastPointers.optJSONObject(0).optInt("id");
      journal.append("touch", touch(lastPointers.length() == 1 ? "up" : "cancel", pointer));
    }
  }

  private JSONObject touch(String phase, MotionEvent event, int sample) {
    float left = event.getRawX() - event.getX();
    float top = event.getRawY() - event.getY();
    lastPointers = new JSONArray();
    for (int i = 0; i < event.getPointerCount(); i++) {
      float x = sample == NEWEST ? event.getX(i) : event.getHistoricalX(i, sample);
      float y = sample == NEWEST ? event.getY(i) : event.getHistoricalY(i, sample);
      lastPointers.put(Json.of("id", event.getPointerId(i), "x", left + x, "y", top + y));
    }
    return touch(phase, event.getPointerId(event.getActionIndex()));
  }

  private JSONObject touch(String phase, int pointer) {
    return Json.of("window", window, "phase", phase, "pointer", pointer, "pointers", lastPointers);
  }

  private static String phase(int action) {
    switch (action) {
      case MotionEvent.ACTION_DOWN:
      case MotionEvent.ACTION_POINTER_DOWN:
        return "down";
      case MotionEvent.ACTION_MOVE:
        return "move";
      case MotionEvent.ACTION_UP:
      case MotionEvent.ACTION_POINTER_UP:
        return "up";
      case MotionEvent.ACTION_CANCEL:
        return "cancel";
      default:
        return null;
    }
  }
}
