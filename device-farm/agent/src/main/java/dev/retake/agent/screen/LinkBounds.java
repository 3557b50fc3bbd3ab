package dev.retake.agent.screen;

import android.graphics.Rect;
import android.graphics.RectF;
import android.os.Build;
import android.os.Bundle;
import android.os.Parcelable;
import android.text.Layout;
import android.text.Spanned;
import android.text.style.ClickableSpan;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import android.widget.EditText;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds the bounds of the links within a text, in its order. Of a link that wraps, the first line
 * counts.
 */
final class LinkBounds {
  /** The most links of one text that become nodes, so that a document cannot swamp the tree. */
  private static final int MAX_LINKS = 32;

  /** The most characters of a link that are measured, since Compose works out each one's box. */
  private static final int MAX_LINK_CHARS = 64;

  private LinkBounds() {}

  static List<Rect> of(TextView view, Rect bounds) {
    List<Rect> links = new ArrayList<>();
    Layout layout = view.getLayout();
    if (layout == null || view instanceof EditText || view.getMovementMethod() == null) {
      return links;
    }
    for (Map.Entry<Integer, Integer> span : spans(layout.getText()).entrySet()) {
      int line = layout.getLineForOffset(span.getKey());
      float start = layout.getPrimaryHorizontal(span.getKey());
      float edge = view.getLayoutDirection() == 0 ? layout.getLineRight(line) : 0;
      float end =
          span.getValue() < layout.getLineEnd(line)
              ? layout.getPrimaryHorizontal(span.getValue())
              : edge;
      Rect link =
          new Rect((int) start, layout.getLineTop(line), (int) end, layout.getLineBottom(line));
      link.sort();
      link.offset(
          bounds.left + view.getTotalPaddingLeft() - view.getScrollX(),
          bounds.top + view.getTotalPaddingTop() - view.getScrollY());
      links.add(link);
    }
    return links;
  }

  @SuppressWarnings("deprecation") // Its replacement begins at API 33.
  static List<Rect> of(AccessibilityNodeProvider provider, int id, AccessibilityNodeInfo info) {
    List<Rect> links = new ArrayList<>();
    if (Build.VERSION.SDK_INT < 26 || info.isEditable()) {
      return links;
    }
    String key = AccessibilityNodeInfo.EXTRA_DATA_TEXT_CHARACTER_LOCATION_KEY;
    for (Map.Entry<Integer, Integer> span : spans(info.getText()).entrySet()) {
      Bundle range = new Bundle();
      range.putInt(
          AccessibilityNodeInfo.EXTRA_DATA_TEXT_CHARACTER_LOCATION_ARG_START_INDEX, span.getKey());
      range.putInt(
          AccessibilityNodeInfo.EXTRA_DATA_TEXT_CHARACTER_LOCATION_ARG_LENGTH,
          Math.min(span.getValue() - span.getKey(), MAX_LINK_CHARS));
      provider.addExtraDataToAccessibilityNodeInfo(id, info, key, range);
      links.add(firstLine(info.getExtras().getParcelableArray(key)));
    }
    return links;
  }

  /** Returns the bounds of the characters' first line, which are empty when none of them shows. */
  private static Rect firstLine(Parcelable[] characters) {
    RectF line = new RectF();
    for (int i = 0; characters != null && i < characters.length; i++) {
      RectF box = (RectF) characters[i];
      if (box != null && (line.isEmpty() || box.centerY() < line.bottom)) {
        line.union(box);
      }
    }
    Rect rounded = new Rect();
    line.round(rounded);
    return rounded;
  }

  /** Returns the end of each link by its start. */
  private static Map<Integer, Integer> spans(CharSequence text) {
    Map<Integer, Integer> spans = new TreeMap<>();
    if (text instanceof Spanned) {
      Spanned spanned = (Spanned) text;
      for (ClickableSpan span : spanned.getSpans(0, text.length(), ClickableSpan.class)) {
        int start = spanned.getSpanStart(span);
        if (spans.size() < MAX_LINKS && start < spanned.getSpanEnd(span)) {
          spans.put(start, spanned.getSpanEnd(span));
        }
      }
    }
    return spans;
  }
}
