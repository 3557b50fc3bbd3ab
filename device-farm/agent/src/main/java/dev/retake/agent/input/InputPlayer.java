package dev.retake.agent.input;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;
import dev.retake.agent.record.InputRecorder;
import dev.retake.agent.screen.WindowTracker;
import dev.retake.agent.util.MainThreadCaller;
import dev.retake.port.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Delivers a batch of input, each item at its time. */
public final class InputPlayer {
  private final Port port;
  private final MainThreadCaller main;
  private final InputRecorder recorder;
  private final FieldEditor editor;
  private final MotionEventFactory touches = new MotionEventFactory();
  private long keyDownTime;

  private final Runnable lifted =
      new Runnable() {
        @Override
        public void run() {
          recorder.fingerLifted();
        }
      };

  public InputPlayer(
      Port port, MainThreadCaller main, WindowTracker windows, InputRecorder recorder) {
    this.port = port;
    this.main = main;
    this.recorder = recorder;
    editor = new FieldEditor(port, main, windows, recorder);
  }

  public void play(JSONArray batch) throws JSONException {
    long began = SystemClock.uptimeMillis();
    for (int i = 0; i < batch.length(); i++) {
      JSONObject input = batch.getJSONObject(i);
      long time = began + input.getLong("after");
      port.sleepUntil(time);
      // What fingers do in one instant reaches an app before anything that it posts in reply.
      List<InputEvent> together = new ArrayList<>();
      while (isTouchAt(batch.optJSONObject(i + together.size()), time - began)) {
        together.add(touches.event(batch.getJSONObject(i + together.size()), time));
      }
      if (together.isEmpty()) {
        deliver(input);
      } else {
        int last = ((MotionEvent) together.get(together.size() - 1)).getActionMasked();
        port.inject(
            last == MotionEvent.ACTION_UP ? lifted : null, together.toArray(new InputEvent[0]));
        i += together.size() - 1;
      }
    }
  }

  private static boolean isTouchAt(JSONObject input, long after) {
    return input != null
        && input.optString("type").equals("touch")
        && input.optLong("after") == after;
  }

  private void deliver(JSONObject input) throws JSONException {
    switch (input.getString("type")) {
      case "key":
        key(input.getInt("code"), input.getBoolean("down"), input.optInt("meta"));
        break;
      case "back":
        press(KeyEvent.KEYCODE_BACK);
        break;
      case "hide_keyboard":
        if (keyboardShows()) {
          press(KeyEvent.KEYCODE_BACK);
        }
        break;
      case "type":
        editor.type(input.getString("text"));
        break;
      case "erase":
        editor.erase(input.getInt("count"));
        break;
      case "set_text":
        editor.setText(input.getString("text"));
        break;
      case "editor_action":
        if (!editor.act(input.isNull("action") ? null : input.getInt("action"))) {
          press(KeyEvent.KEYCODE_ENTER);
        }
        break;
      default:
        throw new JSONException("unknown input " + input.getString("type"));
    }
  }

  private boolean keyboardShows() {
    return main.call(
        new Callable<Boolean>() {
          @Override
          public Boolean call() {
            return recorder.keyboardShows();
          }
        });
  }

  private void press(int code) {
    key(code, true, 0);
    key(code, false, 0);
  }

  private void key(int code, boolean down, int meta) {
    long now = SystemClock.uptimeMillis();
    keyDownTime = down ? now : keyDownTime;
    int action = down ? KeyEvent.ACTION_DOWN : KeyEvent.ACTION_UP;
    int device = KeyCharacterMap.VIRTUAL_KEYBOARD;
    int flags = KeyEvent.FLAG_FROM_SYSTEM | KeyEvent.FLAG_VIRTUAL_HARD_KEY;
    int source = InputDevice.SOURCE_KEYBOARD;
    final KeyEvent event =
        new KeyEvent(keyDownTime, now, action, code, 0, meta, device, 0, flags, source);
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            recorder.beforeSending(event);
          }
        });
    port.inject(null, event);
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            recorder.afterSending();
          }
        });
  }
}
