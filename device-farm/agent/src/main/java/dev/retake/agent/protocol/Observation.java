package dev.retake.agent.protocol;

import dev.retake.port.Json;
import org.json.JSONObject;

/** What the agent saw while recording. Nodes and windows are those of the latest {@link Tree}. */
public abstract class Observation {
  private final String type;

  private Observation(String type) {
    this.type = type;
  }

  JSONObject fields() {
    return new JSONObject();
  }

  final JSONObject toJson(long time) {
    JSONObject json = fields();
    Json.put(json, "time", time);
    Json.put(json, "type", type);
    return json;
  }

  /** Holds the screen tree just before an input. */
  public static final class Tree extends Observation {
    private final JSONObject screen;

    public Tree(JSONObject screen) {
      super("screen");
      this.screen = screen;
    }

    @Override
    JSONObject fields() {
      return Json.of("screen", screen);
    }
  }

  /** Holds a motion event in a window. */
  public static final class Motion extends Observation {
    private final int window;
    private final Touch touch;

    public Motion(int window, Touch touch) {
      super("touch");
      this.window = window;
      this.touch = touch;
    }

    @Override
    JSONObject fields() {
      JSONObject json = Json.of("window", window);
      touch.putInto(json);
      return json;
    }
  }

  /** Holds any key but Back and those that only edit text. */
  public static final class Key extends Observation {
    private final int code;
    private final boolean down;
    private final int meta;

    public Key(int code, boolean down, int meta) {
      super("key");
      this.code = code;
      this.down = down;
      this.meta = meta;
    }

    @Override
    JSONObject fields() {
      return Json.of("code", code, "down", down, "meta", meta);
    }
  }

  /** Says that Back was pressed with no keyboard showing. */
  public static final class Back extends Observation {
    public Back() {
      super("back");
    }
  }

  /** Holds a field's text after a change, which is null for a password that cannot be read. */
  public static final class Text extends Observation {
    private final NodeRef field;
    private final String text;

    public Text(NodeRef field, String text) {
      super("text");
      this.field = field;
      this.text = text;
    }

    @Override
    JSONObject fields() {
      return Json.of("field", field.toJson(), "text", text);
    }
  }

  /** Holds the keyboard's action key, as an {@code EditorInfo.IME_ACTION_*} number. */
  public static final class EditorAction extends Observation {
    private final NodeRef field;
    private final int action;

    public EditorAction(NodeRef field, int action) {
      super("editor_action");
      this.field = field;
      this.action = action;
    }

    @Override
    JSONObject fields() {
      return Json.of("field", field.toJson(), "action", action);
    }
  }

  /** Says that the person closed the keyboard. */
  public static final class KeyboardHidden extends Observation {
    public KeyboardHidden() {
      super("keyboard_hidden");
    }
  }
}
