package dev.retake.agent.screen;

import android.view.View;
import android.widget.EditText;
import dev.retake.agent.protocol.NodeRef;
import dev.retake.agent.protocol.Reply;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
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
    public final NodeRef reference;

    /** The view, or for a virtual node the view that describes it. */
    public View view;

    /** The node's id within its view, or null unless it is a virtual node. */
    public Integer virtualId;

    NodeHandle(int window, int index, JSONObject node) {
      this.node = node;
      reference = new NodeRef(window, index);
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

  /** Returns each text field that is a view. */
  public List<Reply.TextField> textFields() {
    List<Reply.TextField> fields = new ArrayList<>();
    for (NodeHandle handle : all) {
      if (handle.view instanceof EditText && handle.virtualId == null) {
        fields.add(new Reply.TextField(handle.reference, ((EditText) handle.view).getInputType()));
      }
    }
    return fields;
  }

  /** Returns the node at this place, or null when there is none. */
  public NodeHandle at(NodeRef place) {
    for (NodeHandle handle : all) {
      if (handle.reference.node == place.node && handle.reference.window == place.window) {
        return handle;
      }
    }
    return null;
  }

  public NodeHandle focusedField() {
    return focusedField;
  }
}
