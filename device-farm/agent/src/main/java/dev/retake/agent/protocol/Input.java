package dev.retake.agent.protocol;

import org.json.JSONException;
import org.json.JSONObject;

/** One thing that a person does to a device. Text goes to the focused field. */
public abstract class Input {
  /** When it is due, in milliseconds after the start of its batch. */
  public final long after;

  private Input(JSONObject json) throws JSONException {
    after = json.getLong("after");
  }

  static Input parse(JSONObject json) throws JSONException {
    String type = json.getString("type");
    switch (type) {
      case "touch":
        return new Motion(json);
      case "key":
        return new Key(json);
      case "back":
        return new Back(json);
      case "type":
        return new TypeText(json);
      case "erase":
        return new Erase(json);
      case "set_text":
        return new SetText(json);
      case "editor_action":
        return new EditorAction(json);
      case "hide_keyboard":
        return new HideKeyboard(json);
      default:
        throw new JSONException("unknown input " + type);
    }
  }

  /** Puts a finger down, moves fingers or lifts one. */
  public static final class Motion extends Input {
    public final Touch touch;

    Motion(JSONObject json) throws JSONException {
      super(json);
      touch = Touch.parse(json);
    }
  }

  /** Presses or releases a key. {@code code} and {@code meta} are {@code KeyEvent}'s numbers. */
  public static final class Key extends Input {
    public final int code;
    public final boolean down;
    public final int meta;

    Key(JSONObject json) throws JSONException {
      super(json);
      code = json.getInt("code");
      down = json.getBoolean("down");
      meta = json.optInt("meta");
    }
  }

  /** Presses Back. */
  public static final class Back extends Input {
    Back(JSONObject json) throws JSONException {
      super(json);
    }
  }

  /** Adds text at the cursor. */
  public static final class TypeText extends Input {
    public final String text;

    TypeText(JSONObject json) throws JSONException {
      super(json);
      text = json.getString("text");
    }
  }

  /** Removes characters before the cursor. */
  public static final class Erase extends Input {
    public final int count;

    Erase(JSONObject json) throws JSONException {
      super(json);
      count = json.getInt("count");
    }
  }

  /** Makes the field hold this text. */
  public static final class SetText extends Input {
    public final String text;

    SetText(JSONObject json) throws JSONException {
      super(json);
      text = json.getString("text");
    }
  }

  /** Presses the keyboard's action key. */
  public static final class EditorAction extends Input {
    /** An {@code EditorInfo.IME_ACTION_*} number, or null for the field's own action. */
    public final Integer action;

    EditorAction(JSONObject json) throws JSONException {
      super(json);
      action = json.isNull("action") ? null : json.getInt("action");
    }
  }

  /** Closes the keyboard, if it shows. */
  public static final class HideKeyboard extends Input {
    HideKeyboard(JSONObject json) throws JSONException {
      super(json);
    }
  }
}
