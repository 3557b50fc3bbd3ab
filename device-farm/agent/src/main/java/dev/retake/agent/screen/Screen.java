package dev.retake.agent.screen;

import android.view.View;
import android.widget.EditText;
import dev.retake.port.Json;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONObject;

/** One reading of the screen, and where each view is in it. */
public final class Screen {
  public final JSONObject json = new JSONObject();
  final List<View> roots = new ArrayList<>();
  final Map<View, Place> places = new IdentityHashMap<>();

  final List<Place> all = new ArrayList<>();

  /** The text field that has the focus, view or not. Null when there is none. */
  Place focusedField;

  /** A node, and the indices that name it in the journal. */
  public static final class Place {
    public final JSONObject node;
    public final JSONObject reference;

    /** The view, or for a virtual node the view that describes it. */
    public View view;

    /** Null unless it is a virtual node. */
    public Integer virtualId;

    Place(int window, int index, JSONObject node) {
      this.node = node;
      reference = Json.of("window", window, "node", index);
    }
  }

  /** Negative for a window that is not showing. */
  public int windowOf(View root) {
    return roots.indexOf(root);
  }

  /** Null for a view that is not showing. */
  public Place placeOf(View view) {
    return places.get(view);
  }

  /** For each text field that is a view: its window, its index and its input type. */
  public JSONArray inputTypes() {
    JSONArray types = new JSONArray();
    for (Place place : all) {
      if (place.view instanceof EditText && place.virtualId == null) {
        JSONArray field = new JSONArray().put(place.reference.optInt("window"));
        types.put(
            field.put(place.reference.optInt("node")).put(((EditText) place.view).getInputType()));
      }
    }
    return types;
  }

  /** Null when there is no such node. */
  public Place at(int window, int node) {
    for (Place place : all) {
      if (place.reference.optInt("node") == node && place.reference.optInt("window") == window) {
        return place;
      }
    }
    return null;
  }

  public Place focusedField() {
    return focusedField;
  }
}
