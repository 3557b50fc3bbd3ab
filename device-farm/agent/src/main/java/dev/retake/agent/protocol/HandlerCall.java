package dev.retake.agent.protocol;

import org.json.JSONException;
import org.json.JSONObject;

/** A call of a widget's handler or of an activity's lifecycle, with no input behind it. */
public final class HandlerCall {
  public enum Verb {
    CLICK,
    LONG_CLICK,
    SET_TEXT,
    ENTER,
    PICK,
    SHOW_ROW,
    PAUSE_RESUME,
    STOP_START,
    RECREATE,
  }

  public final Verb verb;

  /** A node of the latest {@link Reply.InteractionResult}, or null for a call of the lifecycle. */
  public final NodeRef node;

  /** The text for {@link Verb#SET_TEXT}. */
  public final String text;

  /** How far {@link Verb#PICK} turns a picker. */
  public final int by;

  /** The row for {@link Verb#SHOW_ROW}. */
  public final int row;

  HandlerCall(JSONObject json) throws JSONException {
    verb = JsonValues.constant(json, "verb", Verb.values());
    node = json.isNull("node") ? null : new NodeRef(json.getJSONObject("node"));
    text = json.optString("text");
    by = json.optInt("by");
    row = json.optInt("row");
  }
}
