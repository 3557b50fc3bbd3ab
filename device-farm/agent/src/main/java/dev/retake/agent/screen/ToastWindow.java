package dev.retake.agent.screen;

import android.content.res.Resources;
import android.graphics.Paint;
import android.graphics.Rect;
import android.util.DisplayMetrics;
import dev.retake.port.Json;
import org.json.JSONArray;
import org.json.JSONObject;

/** Describes a text toast, which the system draws in a window that the app cannot see. */
final class ToastWindow {
  /** The usual measures of a toast, in density-independent pixels. */
  private static final int TEXT_SIZE_DP = 14;

  private static final int MAX_TEXT_WIDTH_DP = 280;
  private static final int PADDING_DP = 14;
  private static final int BOTTOM_MARGIN_DP = 74;

  private ToastWindow() {}

  static JSONObject describe(
      String text, NodeLabeler labeler, Resources resources, DisplayMetrics display) {
    Rect bounds = estimateBounds(text, display);
    JSONObject node = Json.of("class", "android.widget.Toast", "role", "text", "virtual", true);
    labeler.put(node, resources, text, null, null);
    Json.put(node, "bounds", bounds);
    Json.put(node, "visible", bounds);
    JSONArray nodes = new JSONArray().put(node);
    return Json.of("kind", "toast", "nodes", nodes, "bounds", bounds, "untouchable", true);
  }

  private static Rect estimateBounds(String text, DisplayMetrics display) {
    Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
    paint.setTextSize(TEXT_SIZE_DP * display.density);
    float needed = paint.measureText(text, 0, Math.min(text.length(), NodeLabeler.MAX_TEXT_CHARS));
    float textWidth = Math.min(needed, MAX_TEXT_WIDTH_DP * display.density);
    // The system cuts a text off after two lines.
    int lines = needed > textWidth || text.contains("\n") ? 2 : 1;
    float padding = 2 * PADDING_DP * display.density;
    int width = Math.round(textWidth + padding);
    int height = Math.round(lines * paint.getFontSpacing() + padding);
    int left = (display.widthPixels - width) / 2;
    int bottom = display.heightPixels - Math.round(BOTTOM_MARGIN_DP * display.density);
    return new Rect(left, bottom - height, left + width, bottom);
  }
}
