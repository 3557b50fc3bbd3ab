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
  final Map<View, NodeHandle> handles = new IdentityHashMap<>();

  final List<NodeHandle> all = new ArrayList<>();

  /** The text field that has the focus, view or not. Null when there is none. */
  NodeHandle focusedField;

  /** A node, and the indices that name it in the journal. */
  public static final class NodeHandle {
    public final JSONObject node;
    public final JSONObject reference;

    /** The view, or for a virtual node the view that describes it. */
    public View view;

    /** The node's id within its view, or null unless it is a virtual node. */
    public Integer virtualId;

    NodeHandle(int window, int index, JSONObject node) {
      this.node = node;
      reference = Json.of("window", window, "node", index);
    }
  }

  /** Returns a window's index, which is negative for one that is not showing. */
  public int windowOf(View root) {
    return roots.indexOf(root);
  }

  /** Returns a view's node, or null for a view that is not showing. */
  public NodeHandle handleOf(View view) {
    return handles.get(view);
  }

  /** Returns the window, the index and the input type of each text field that is a view. */
  public JSONArray inputTypes() {
    JSONArray types = new JSONArray();
    for (NodeHandle handle : all) {
      if (handle.view instanceof EditText && handle.virtualId == null) {
        JSONArray field = new JSONArray().put(handle.reference.optInt("window"));
        types.put(
            field
                .put(handle.reference.optInt("node"))
                .put(((EditText) handle.view).getInputType()));
      }
    }
    return types;
  }

  /** Returns the node at these indices, or null when there is none. */
  public NodeHandle at(int window, int node) {
    for (NodeHandle handle : all) {
      if (handle.reference.optInt("node") == node && handle.reference.optInt("window") == window) {
        return handle;
      }
    }
    return null;
  }

  public NodeHandle focusedField() {
    return focusedField;
  }
}
