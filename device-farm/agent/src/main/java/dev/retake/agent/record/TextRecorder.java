package dev.retake.agent.record;

import android.graphics.Rect;
import android.os.SystemClock;
import android.text.Editable;
import android.text.TextWatcher;
import android.view.KeyEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import android.widget.EditText;
import dev.retake.agent.protocol.Observation;
import dev.retake.agent.screen.NodeLabeler;
import dev.retake.agent.screen.Screen;
import dev.retake.agent.screen.VirtualNodes;
import dev.retake.port.Json;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Journals what is typed. A keyboard talks to the field directly, so this watches the field, and
 * has to tell the person's changes from the app's.
 */
final class TextRecorder {
  /**
   * How long after a touch or a key a change in a virtual field is taken for the app's reaction.
   */
  private static final long REACTION_MILLIS = 500;

  private final Journal journal;
  private final NodeLabeler labeler;
  private final Map<EditText, Boolean> watched = new WeakHashMap<>();
  private long appMayEditUntil;

  /** The run of entries under way: its field, that field's node, and where the run has got to. */
  private Object runField;

  private Screen.NodeHandle runHandle;
  private long runLength = -1;

  private final Rect virtualBounds = new Rect();
  private String virtualText;

  /** The field in which an edit of the person's has begun and not ended. */
  private EditText editing;

  TextRecorder(Journal journal, NodeLabeler labeler) {
    this.journal = journal;
    this.labeler = labeler;
  }

  void otherInput() {
    appMayEditUntil = SystemClock.uptimeMillis() + REACTION_MILLIS;
  }

  void expectTyping() {
    appMayEditUntil = 0;
  }

  /** Returns whether all that a key does is to change the text of the focused field. */
  boolean isEdit(View root, KeyEvent event) {
    View focus = root == null ? null : root.findFocus();
    int code = event.getKeyCode();
    boolean edits =
        event.isPrintingKey() || code == KeyEvent.KEYCODE_DEL || code == KeyEvent.KEYCODE_SPACE;
    return edits && !event.isCtrlPressed() && focus != null && focus.onCheckIsTextEditor();
  }

  /** Watches the focused field of a window. It is called before each frame. */
  void watch(View root) {
    View focus = root.hasWindowFocus() ? root.findFocus() : null;
    if (focus instanceof EditText) {
      if (watched.put((EditText) focus, true) == null) {
        ((EditText) focus).addTextChangedListener(new Watcher((EditText) focus));
      }
    } else if (focus != null) {
      AccessibilityNodeProvider provider = VirtualNodes.providerOf(focus);
      boolean edits = provider != null && focus.onCheckIsTextEditor();
      compareVirtual(focus, edits ? VirtualNodes.focusedField(provider) : null);
    }
  }

  /** Compares a virtual field with its last frame, since nothing announces a change in it. */
  private void compareVirtual(View host, AccessibilityNodeInfo field) {
    String before = virtualText;
    virtualText = field == null ? null : field.getText() == null ? "" : field.getText().toString();
    if (field == null) {
      return;
    }
    Rect bounds = new Rect();
    field.getBoundsInScreen(bounds);
    boolean sameField = before != null && Rect.intersects(bounds, virtualBounds);
    virtualBounds.set(bounds);
    if (!sameField) {
      runField = null;
    } else if (!before.equals(virtualText) && SystemClock.uptimeMillis() >= appMayEditUntil) {
      if (!continuesRun(host)) {
        Screen screen = journal.readScreen();
        Screen.NodeHandle handle = screen == null ? null : screen.focusedField();
        if (handle != null) {
          Json.put(handle.node, "text", field.isPassword() || before.isEmpty() ? null : before);
        }
        beginRun(host, screen, handle);
      }
      // A virtual field gives a password as bullets.
      boolean isUnread = field.isPassword() && !virtualText.isEmpty();
      appendText(isUnread ? null : virtualText, field.isPassword());
    }
  }

  private boolean continuesRun(Object field) {
    return field == runField && journal.length() == runLength;
  }

  private void beginRun(Object field, Screen screen, Screen.NodeHandle handle) {
    runField = field;
    runHandle = handle;
    if (handle != null) {
      journal.append(new Observation.Tree(screen.json));
    }
  }

  /** Journals a field's text, which is null for a password that cannot be read. */
  private void appendText(String text, boolean password) {
    if (runHandle != null) {
      // The host knows a password by its node.
      boolean isTold = !password || runHandle.node.has("password");
      journal.append(new Observation.Text(runHandle.reference, isTold ? text : null));
      runLength = journal.length();
    }
  }

  void endEdit() {
    if (editing != null) {
      appendText(editing.getText().toString(), labeler.isPassword(editing));
      editing = null;
    }
  }

  /**
   * Returns whether the stack shows an edit of the person's: one through an input connection, a key
   * listener or the paste menu.
   *
   * <p>A {@code TextWatcher} is not told who edits. See {@code BaseInputConnection#commitText} in
   * frameworks/base/core/java/android/view/inputmethod/BaseInputConnection.java and {@code
   * TextView#onTextContextMenuItem} in frameworks/base/core/java/android/widget/TextView.java.
   */
  private static boolean personIsEditing() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String owner = frame.getClassName();
      String method = frame.getMethodName();
      if (owner.equals("android.widget.TextView") && method.endsWith("setText")) {
        return false;
      } else if (owner.equals("android.view.inputmethod.BaseInputConnection")
          || owner.startsWith("android.text.method.") && owner.endsWith("KeyListener")
          || method.endsWith("onTextContextMenuItem")) {
        return true;
      }
    }
    return false;
  }

  private final class Watcher implements TextWatcher {
    private final EditText field;

    /**
     * How many edits are under way. Other watchers may edit again within an edit. Only the
     * outermost one is journaled.
     */
    private int depth;

    Watcher(EditText field) {
      this.field = field;
    }

    @Override
    public void beforeTextChanged(CharSequence text, int start, int removed, int added) {
      if (depth++ == 0 && personIsEditing()) {
        editing = field;
        if (!continuesRun(field)) {
          Screen screen = journal.readScreen();
          beginRun(field, screen, screen == null ? null : screen.handleOf(field));
        }
      }
    }

    @Override
    public void onTextChanged(CharSequence text, int start, int removed, int added) {}

    @Override
    public void afterTextChanged(Editable text) {
      if (depth > 0 && --depth == 0 && editing == field) {
        endEdit();
      }
    }
  }
}
