package dev.retake.agent.protocol;

import dev.retake.port.Json;
import org.json.JSONObject;

/** The place of a node in one screen tree: its window's index, and its own in that window. */
public final class NodeRef {
  public final int window;
  public final int node;

  public NodeRef(int window, int node) {
    this.window = window;
    this.node = node;
  }

  NodeRef(JSONObject json) {
    this(json.optInt("window"), json.optInt("node"));
  }

  JSONObject toJson() {
    return Json.of("window", window, "node", node);
  }
}
