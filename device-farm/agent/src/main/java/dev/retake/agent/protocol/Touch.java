package dev.retake.agent.protocol;

import dev.retake.port.Json;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** One motion event, as the host sends it and as the journal holds it. */
public final class Touch {
  public enum Phase {
    DOWN,
    MOVE,
    UP,
    CANCEL,
  }

  /** A finger, in screen pixels. */
  public static final class Pointer {
    public final int id;
    public final float x;
    public final float y;

    public Pointer(int id, float x, float y) {
      this.id = id;
      this.x = x;
      this.y = y;
    }
  }

  public final Phase phase;

  /** The id of the finger that came down or lifted. */
  public final int pointer;

  /** Every finger on the screen, the one that lifts included. */
  public final List<Pointer> pointers;

  public Touch(Phase phase, int pointer, List<Pointer> pointers) {
    this.phase = phase;
    this.pointer = pointer;
    this.pointers = pointers;
  }

  static Touch parse(JSONObject json) throws JSONException {
    List<Pointer> pointers = new ArrayList<>();
    for (JSONObject one : JsonValues.objects(json.getJSONArray("pointers"))) {
      pointers.add(
          new Pointer(one.getInt("id"), (float) one.getDouble("x"), (float) one.getDouble("y")));
    }
    return new Touch(
        JsonValues.constant(json, "phase", Phase.values()), json.getInt("pointer"), pointers);
  }

  /** Returns whether no finger is left on the screen after this. */
  public boolean endsGesture() {
    return phase == Phase.CANCEL || phase == Phase.UP && pointers.size() == 1;
  }

  void putInto(JSONObject json) {
    JSONArray all = new JSONArray();
    for (Pointer one : pointers) {
      all.put(Json.of("id", one.id, "x", one.x, "y", one.y));
    }
    Json.put(json, "phase", JsonValues.name(phase));
    Json.put(json, "pointer", pointer);
    Json.put(json, "pointers", all);
  }
}
