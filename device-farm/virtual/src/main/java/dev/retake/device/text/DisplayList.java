package dev.retake.device.text;

import android.graphics.Canvas;
import android.graphics.Paint;
import android.graphics.Rect;
import android.graphics.RectF;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Records what bears on text in one render node, picture or bitmap: the text, the opaque fills that
 * may lie over it, and the other lists that were drawn into it.
 */
final class DisplayList {
  /** This coordinate lies beyond any display. */
  private static final float FAR_PIXELS = 1e6f;

  /** A bitmap that is drawn on again and again forgets its oldest items past this many. */
  private static final int MAX_ITEMS = 20_000;

  /** Tells where an item was drawn, in the list's own coordinates. */
  record DrawState(Transform transform, RectF clip, boolean isPlain) {}

  sealed interface Item {}

  /**
   * Holds a run of text, before its place's transform.
   *
   * @param edges where each code point begins and the last ends; null if they are not in a row
   */
  record Text(DrawState place, String text, RectF box, float[] edges, float overhang)
      implements Item {}

  record Fill(DrawState place, RectF box) implements Item {}

  /**
   * Refers to a child render node. The node is held weakly, since it leads through its view to the
   * node that has this list.
   */
  record Node(DrawState place, WeakReference<Object> node) implements Item {}

  record Nested(DrawState place, List<Item> items) implements Item {}

  private final List<Item> items = new ArrayList<>();

  /**
   * Tells that no layer and no clip by a path has been set, through which a fill would not be
   * opaque.
   */
  boolean isPlain = true;

  /** Text that is drawn now is not noted: it is the system's own, or is being noted already. */
  boolean isMuted;

  static RectF everywhere() {
    return new RectF(-FAR_PIXELS, -FAR_PIXELS, FAR_PIXELS, FAR_PIXELS);
  }

  synchronized List<Item> items() {
    return List.copyOf(items);
  }

  synchronized void add(Item item) {
    if (items.size() == MAX_ITEMS) {
      items.subList(0, MAX_ITEMS / 2).clear();
    }
    items.add(item);
  }

  @SuppressWarnings("deprecation") // It is right within one list, which is all that is needed.
  DrawState placeOn(Canvas canvas, Transform inner) {
    Transform transform = Transform.read(canvas::getMatrix);
    Rect bounds = new Rect();
    boolean isClipped = canvas.getClipBounds(bounds);
    RectF clip = isClipped ? transform.map(new RectF(bounds)) : everywhere();
    // A recording's own size is no clip: a view may draw outside its bounds.
    clip.set(
        clip.left <= 0 ? -FAR_PIXELS : clip.left,
        clip.top <= 0 ? -FAR_PIXELS : clip.top,
        clip.right >= canvas.getWidth() ? FAR_PIXELS : clip.right,
        clip.bottom >= canvas.getHeight() ? FAR_PIXELS : clip.bottom);
    return new DrawState(transform.after(inner), clip, isPlain && isClipped);
  }

  /** Notes text whose baseline has its anchor at that point. */
  void addText(Canvas canvas, String text, float x, float y, boolean isRtl, Paint paint) {
    float[] widths = new float[text.length()];
    paint.getTextWidths(text, widths);
    float[] edges = new float[text.codePointCount(0, text.length()) + 1];
    for (int at = 0, index = 0; at < text.length(); at++) {
      index += index > 0 && isSecondHalf(text, at) ? 0 : 1;
      edges[index] = Math.max(edges[index], edges[index - 1]) + widths[at];
    }
    float width = edges[edges.length - 1];
    float left =
        switch (paint.getTextAlign()) {
          case LEFT -> x;
          case CENTER -> x - width / 2;
          case RIGHT -> x - width;
        };
    for (int i = 0; i < edges.length; i++) {
      edges[i] += left;
    }
    boolean isInARow = !isRtl && text.chars().noneMatch(DisplayList::isShaped);
    boolean leans =
        paint.getTextSkewX() != 0 || paint.getTypeface() != null && paint.getTypeface().isItalic();
    float overhang = paint.getTextSize() * (leans || !isInARow ? 0.3f : 0.1f);
    Paint.FontMetrics font = paint.getFontMetrics();
    RectF box = new RectF(left, y + font.top, left + width, y + font.bottom);
    box.inset(-overhang, isInARow ? -1 : -overhang);
    add(new Text(placeOn(canvas, Transform.NONE), text, box, isInARow ? edges : null, overhang));
  }

  private static boolean isSecondHalf(String text, int at) {
    return Character.isSurrogatePair(text.charAt(at - 1), text.charAt(at));
  }

  /**
   * Returns whether a character's script runs from the right, or joins and reorders its letters.
   */
  private static boolean isShaped(int c) {
    return c >= 0x590 && c < 0x1d00 || c >= 0xfb1d && c < 0xfe00 || c >= 0xfe70 && c < 0xfefd;
  }
}
