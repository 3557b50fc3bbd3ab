package dev.retake.agent.direct;

import android.os.Bundle;
import android.os.SystemClock;
import android.view.MotionEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.inputmethod.EditorInfo;
import android.widget.AbsListView;
import android.widget.AdapterView;
import android.widget.Checkable;
import android.widget.EditText;
import android.widget.NumberPicker;
import dev.retake.agent.protocol.HandlerCall;
import dev.retake.agent.screen.Screen;
import dev.retake.agent.util.Reflection;

/** Calls a widget's handler, with none of the routing that a touch goes through. */
final class WidgetInvoker {
  private WidgetInvoker() {}

  static void call(Screen.NodeHandle handle, HandlerCall call) {
    View view = handle.view;
    if (!view.isAttachedToWindow()) {
      return;
    } else if (handle.virtualId != null) {
      callVirtual(handle, call);
      return;
    }
    switch (call.verb) {
      case CLICK:
        click(view);
        break;
      case LONG_CLICK:
        longClick(view);
        break;
      case SET_TEXT:
        if (view instanceof EditText) {
          view.requestFocus();
          ((EditText) view).setText(call.text);
        }
        break;
      case ENTER:
        if (view instanceof EditText) {
          EditorInfo info = new EditorInfo();
          view.onCreateInputConnection(info);
          ((EditText) view).onEditorAction(info.imeOptions & EditorInfo.IME_MASK_ACTION);
        }
        break;
      case PICK:
        if (view instanceof NumberPicker) {
          pick((NumberPicker) view, call.by);
        }
        break;
      default:
        showRow(view, call.row);
    }
  }

  private static void callVirtual(Screen.NodeHandle handle, HandlerCall call) {

    Bundle arguments = new Bundle();
    arguments.putCharSequence(
        AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, call.text);
    int action =
        call.verb == HandlerCall.Verb.SET_TEXT
            ? AccessibilityNodeInfo.ACTION_SET_TEXT
            : call.verb == HandlerCall.Verb.LONG_CLICK
                ? AccessibilityNodeInfo.ACTION_LONG_CLICK
                : AccessibilityNodeInfo.ACTION_CLICK;
    handle.view.getAccessibilityNodeProvider().performAction(handle.virtualId, action, arguments);
  }

  private static void click(View view) {
    if (view.hasOnClickListeners() || view instanceof Checkable && view.isClickable()) {
      view.performClick();
    } else if (view.getParent() instanceof AbsListView) {
      AbsListView list = (AbsListView) view.getParent();
      int row = list.getPositionForView(view);
      if (isEnabled(list, row)) {
        list.performItemClick(view, row, list.getItemIdAtPosition(row));
      }
    } else {
      touch(view, MotionEvent.ACTION_DOWN);
      touch(view, MotionEvent.ACTION_UP);
    }
  }

  private static void longClick(View view) {
    if (view.isLongClickable() || !(view.getParent() instanceof AbsListView)) {
      view.performLongClick();
      return;
    }
    AbsListView list = (AbsListView) view.getParent();
    int row = list.getPositionForView(view);
    if (isEnabled(list, row)) {
      // A row has no public long click. See AbsListView#performLongPress in
      // frameworks/base/core/java/android/widget/AbsListView.java.
      Reflection.tryInvoke(
          AbsListView.class, list, "performLongPress", view, row, list.getItemIdAtPosition(row));
    }
  }

  private static boolean isEnabled(AbsListView list, int row) {
    return row >= 0 && row < list.getCount() && list.getAdapter().isEnabled(row);
  }

  private static void touch(View view, int action) {
    long now = SystemClock.uptimeMillis();
    view.dispatchTouchEvent(
        MotionEvent.obtain(now, now, action, view.getWidth() / 2f, view.getHeight() / 2f, 0));
  }

  private static void pick(NumberPicker picker, int by) {
    // Only the hidden one tells the listener, as a finger does. See NumberPicker#setValueInternal
    // in frameworks/base/core/java/android/widget/NumberPicker.java.
    if (!Reflection.tryInvoke(
        NumberPicker.class, picker, "setValueInternal", picker.getValue() + by, true)) {
      picker.setValue(picker.getValue() + by);
    }
  }

  private static void showRow(View list, int row) {
    if (list instanceof AdapterView) {
      ((AdapterView<?>) list).setSelection(row);
    } else {
      Reflection.tryInvoke(list.getClass(), list, "scrollToPosition", row);
    }
  }
}
