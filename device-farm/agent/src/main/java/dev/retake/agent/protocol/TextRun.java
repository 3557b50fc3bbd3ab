package dev.retake.agent.protocol;

import android.graphics.Rect;
import dev.retake.port.Json;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONObject;

/** A run of text that one call drew on one line of a frame. */
public final class TextRun {
  private final String text;
  private final int[] edges;
  private final int overhang;
  private final List<Rect> visible;

  /**
   * Takes the run's parts, in screen pixels.
   *
   * @param edges where each character begins, and the last ends; empty if the run is not level
   * @param overhang how far a glyph may reach past its edges
   * @param visible the parts of the run's box that are neither clipped nor covered
   */
  public TextRun(String text, int[] edges, int overhang, List<Rect> visible) {
    this.text = text;
    this.edges = edges;
    this.overhang = overhang;
    this.visible = visible;
  }

  JSONObject toJson() {
    JSONArray parts = new JSONArray();
    for (Rect part : visible) {
      parts.put(Json.edges(part));
    }
    return Json.of(
        "text", text, "edges", JsonValues.array(edges), "overhang", overhang, "visible", parts);
  }
}
