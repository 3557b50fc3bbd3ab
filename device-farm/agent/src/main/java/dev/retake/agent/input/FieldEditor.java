package dev.retake.agent.input;

import android.view.View;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;
import dev.retake.agent.record.InputRecorder;
import dev.retake.agent.screen.WindowTracker;
import dev.retake.agent.util.MainThreadCaller;
import dev.retake.agent.util.RefusedException;
import dev.retake.port.Port;
import java.util.concurrent.Callable;

/**
 * Edits the focused field through an input connection, as an on-screen keyboard does. What the app
 * throws in response is its own crash, so edits run unguarded on the main thread.
 */
final class FieldEditor {
  /** A count of characters that is more than any field holds, to ask for all its text. */
  private static final int ALL_TEXT = 1 << 20;

  private final Port port;
  private final MainThreadCaller main;
  private final WindowTracker windows;
  private final InputRecorder recorder;

  private interface Edit {
    void apply(InputConnection field);
  }

  FieldEditor(Port port, MainThreadCaller main, WindowTracker windows, InputRecorder recorder) {
    this.port = port;
    this.main = main;
    this.windows = windows;
    this.recorder = recorder;
  }

  void type(final String text) {
    edit(
        new Edit() {
          @Override
          public void apply(InputConnection field) {
            field.commitText(text, 1);
          }
        });
  }

  void erase(final int count) {
    edit(
        new Edit() {
          @Override
          public void apply(InputConnection field) {
            int left = count;
            if (!orEmpty(field.getSelectedText(0)).isEmpty()) {
              field.commitText("", 1);
              left--;
            }
            String before = orEmpty(field.getTextBeforeCursor(ALL_TEXT, 0));
            int characters = Math.min(Math.max(left, 0), before.codePointCount(0, before.length()));
            int from = before.offsetByCodePoints(before.length(), -characters);
            field.deleteSurroundingText(before.length() - from, 0);
          }
        });
  }

  void setText(final String wanted) {
    edit(
        new Edit() {
          @Override
          public void apply(InputConnection field) {
            String held =
                orEmpty(field.getTextBeforeCursor(ALL_TEXT, 0))
                    + orEmpty(field.getSelectedText(0))
                    + orEmpty(field.getTextAfterCursor(ALL_TEXT, 0));
            if (!held.equals(wanted)) {
              replaceDifference(field, held, wanted);
            }
          }
        });
  }

  /** Presses the given action, or the field's own. Returns false when that is a plain Enter. */
  boolean act(Integer asked) {
    EditorInfo info = new EditorInfo();
    final InputConnection field = connect(info);
    boolean plainEnter = (info.imeOptions & EditorInfo.IME_FLAG_NO_ENTER_ACTION) != 0;
    int own = info.actionId != 0 ? info.actionId : info.imeOptions & EditorInfo.IME_MASK_ACTION;
    if (asked == null && (field == null || plainEnter || own == EditorInfo.IME_ACTION_NONE)) {
      return false;
    }
    final int action = asked == null ? own : asked;
    require(field);
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            recorder.editorAction(action);
            field.performEditorAction(action);
          }
        });
    return true;
  }

  private void edit(final Edit edit) {
    final InputConnection field = require(connect(new EditorInfo()));
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            recorder.beforeTyping();
            field.beginBatchEdit();
            edit.apply(field);
            field.endBatchEdit();
          }
        });
  }

  private static InputConnection require(InputConnection field) {
    if (field == null) {
      throw RefusedException.because("no text field has the focus");
    }
    return field;
  }

  private InputConnection connect(final EditorInfo info) {
    return main.call(
        new Callable<InputConnection>() {
          @Override
          public InputConnection call() {
            View root = windows.focused();
            View focus = root == null ? null : root.findFocus();
            return focus == null ? null : focus.onCreateInputConnection(info);
          }
        });
  }

  private static void replaceDifference(InputConnection field, String held, String wanted) {
    int most = Math.min(held.length(), wanted.length());
    int head = 0;
    while (head < most && held.charAt(head) == wanted.charAt(head)) {
      head++;
    }
    head -= head > 0 && Character.isHighSurrogate(held.charAt(head - 1)) ? 1 : 0;
    int tail = 0;
    while (tail < most - head
        && held.charAt(held.length() - 1 - tail) == wanted.charAt(wanted.length() - 1 - tail)) {
      tail++;
    }
    tail -= tail > 0 && Character.isLowSurrogate(held.charAt(held.length() - tail)) ? 1 : 0;
    field.setSelection(head, held.length() - tail);
    field.commitText(wanted.substring(head, wanted.length() - tail), 1);
  }

  private static String orEmpty(CharSequence text) {
    return text == null ? "" : text.toString();
  }
}
