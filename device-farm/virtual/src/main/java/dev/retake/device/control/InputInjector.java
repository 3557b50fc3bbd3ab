package dev.retake.device.control;

import android.graphics.Rect;
import android.os.SystemClock;
import android.text.TextUtils;
import android.view.InputDevice;
import android.view.MotionEvent;
import android.view.View;
import android.view.WindowManagerGlobal;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Taps and types on a bare device as a person would, without telling the agent. */
public final class InputInjector {
  private static final long TAP_MILLIS = 60;

  private final VirtualPort port;

  public InputInjector(VirtualPort port) {
    this.port = port;
  }

  /** Taps the view that shows these words. Returns false if there is none. */
  public boolean tap(String words) {
    Rect bounds = new Rect();
    port.runOnMain(() -> locate(words, bounds));
    if (bounds.isEmpty()) {
      return false;
    }
    long down = SystemClock.uptimeMillis();
    for (int action : new int[] {MotionEvent.ACTION_DOWN, MotionEvent.ACTION_UP}) {
      long time = down + action * TAP_MILLIS;
      port.sleepUntil(time);
      var touch = MotionEvent.obtain(down, time, action, bounds.centerX(), bounds.centerY(), 0);
      touch.setSource(InputDevice.SOURCE_TOUCHSCREEN);
      port.inject(null, touch);
    }
    return true;
  }

  /** Types into the focused field. A line feed at the end presses the keyboard's Done. */
  public void type(String text) {
    edit(field -> field.commitText(text.stripTrailing(), 1));
    if (text.endsWith("\n")) {
      edit(field -> field.performEditorAction(EditorInfo.IME_ACTION_DONE));
    }
  }

  private void edit(Consumer<InputConnection> edit) {
    port.runOnMain(
        () -> {
          for (View root : roots()) {
            if (root.hasWindowFocus() && root.findFocus() != null) {
              edit.accept(root.findFocus().onCreateInputConnection(new EditorInfo()));
            }
          }
        });
  }

  private static void locate(String words, Rect bounds) {
    ArrayList<View> found = new ArrayList<>();
    int where = View.FIND_VIEWS_WITH_TEXT | View.FIND_VIEWS_WITH_CONTENT_DESCRIPTION;
    roots().forEach(root -> root.findViewsWithText(found, words, where));
    for (View root : roots()) {
      for (View view : root.getTouchables()) {
        if (view instanceof TextView field && TextUtils.equals(words, field.getHint())) {
          found.add(view);
        }
      }
    }
    found.removeIf(view -> !view.isShown() || view.getWindowVisibility() != View.VISIBLE);
    if (!found.isEmpty()) {
      found.getLast().getBoundsOnScreen(bounds);
    }
  }

  private static List<View> roots() {
    return WindowManagerGlobal.getInstance().getWindowViews();
  }
}
