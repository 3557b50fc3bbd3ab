package dev.retake.device.text;

import android.graphics.Canvas;
import android.graphics.Rect;
import android.graphics.RectF;
import dev.retake.agent.protocol.TextRun;
import dev.retake.device.text.DisplayList.Item;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the text of a frame, with where each run of it shows. The host covers glyphs by this, so
 * it errs towards taking text for visible.
 */
public final class DrawnText {
  /** Past any of these limits the text is given as unknown, and the host covers whole views. */
  private static final int MAX_ITEMS = 200_000;

  private static final int MAX_LEVELS = 1200;
  private static final int MAX_CHARACTERS = 200_000;

  /** A run that fills have cut into this many parts is cut no further. */
  private static final int MAX_PARTS = 16;

  /** An outline's corner is taken to cut at most this many pixels into a view. */
  private static final float MAX_OUTLINE_CUT = 64;

  /**
   * Tells where a list is drawn on the display.
   *
   * @param opaque the part in which its fills hide what is below; it may be empty
   */
  private record Placement(Transform transform, RectF clip, RectF opaque, int level) {
    Placement enter(Transform inner, RectF innerClip, boolean isPlain) {
      RectF mapped = transform.map(innerClip);
      boolean hides = isPlain && transform.isLevel() && inner.isLevel();
      return new Placement(
          transform.after(inner),
          intersection(clip, mapped),
          hides ? intersection(opaque, mapped) : new RectF(),
          level + 1);
    }

    Placement enter(DisplayList.DrawState place) {
      return enter(place.transform(), place.clip(), place.isPlain());
    }
  }

  private record Run(DisplayList.Text text, Transform transform, List<Rect> visible) {}

  private final List<Run> runs = new ArrayList<>();
  private int itemsLeft = MAX_ITEMS;
  private int charactersLeft = MAX_CHARACTERS;

  private DrawnText() {}

  /**
   * Returns the text of all that has been drawn on the display's canvas, or null if there is too
   * much.
   */
  public static List<TextRun> on(Canvas canvas, Rect display) {
    DrawnText drawn = new DrawnText();
    RectF whole = new RectF(display);
    drawn.add(CanvasPatches.listOf(canvas).items(), new Placement(Transform.NONE, whole, whole, 0));
    List<TextRun> described =
        drawn.runs.stream().filter(run -> !run.visible.isEmpty()).map(DrawnText::describe).toList();
    return drawn.itemsLeft < 0 || drawn.charactersLeft < 0 ? null : described;
  }

  /** Adds the runs of a list, and returns its opaque areas. */
  private List<RectF> add(List<Item> items, Placement placement) {
    List<RectF> fills = new ArrayList<>();
    List<Float> heights = new ArrayList<>();
    int first = runs.size();
    itemsLeft = placement.level > MAX_LEVELS ? -1 : itemsLeft - items.size();
    for (int i = 0; i < items.size() && itemsLeft >= 0; i++) {
      int earlier = runs.size();
      float z = 0;
      List<RectF> own = List.of();
      switch (items.get(i)) {
        case DisplayList.Text text -> add(text, placement.enter(text.place()));
        case DisplayList.Fill fill -> {
          Placement inner = placement.enter(fill.place());
          own = List.of(intersection(inner.opaque, inner.transform.map(fill.box())));
        }
        // It may be drawn with any paint, so its fills hide only its own text.
        case DisplayList.Nested nested -> add(nested.items(), placement.enter(nested.place()));
        case DisplayList.Node child -> {
          Object node = child.node().get();
          DisplayList list = node == null ? null : CanvasPatches.LISTS.get(node);
          List<Item> inner = list == null ? List.of() : list.items();
          if (!inner.isEmpty()) {
            RenderProperties properties = RenderProperties.of(node);
            own = add(inner, properties, placement.enter(child.place()));
            z = properties.z();
          }
        }
      }
      // A sibling that is raised higher is drawn later, whatever its place in the list.
      for (int at = first; at < earlier && !own.isEmpty(); at++) {
        if (heights.get(at - first) <= z) {
          List<Rect> visible = runs.get(at).visible;
          own.forEach(fill -> subtract(visible, fill));
        }
      }
      while (heights.size() < runs.size() - first) {
        heights.add(z);
      }
      own.stream().filter(fill -> !fill.isEmpty()).forEach(fills::add);
    }
    return fills;
  }

  private List<RectF> add(List<Item> items, RenderProperties node, Placement parent) {
    RectF clip = node.clipsToBounds() ? node.bounds() : DisplayList.everywhere();
    Placement placement =
        parent
            .enter(node.transform(), DisplayList.everywhere(), true)
            .enter(Transform.NONE, clip, true);
    if (node.alpha() <= 0 || placement.clip.isEmpty()) {
      return List.of();
    }
    List<RectF> fills = add(items, placement);
    // An outline's corners are at their roundest in a circle.
    RectF inside = new RectF(node.bounds());
    float radius = Math.min(inside.width(), inside.height()) / 2;
    float cut =
        node.clipsToOutline() ? Math.min(CanvasPatches.CORNER_CUT * radius, MAX_OUTLINE_CUT) : 0;
    inside.inset(cut, cut);
    RectF opaque = node.alpha() < 1 ? new RectF() : placement.transform.map(inside);
    return fills.stream().map(fill -> intersection(fill, opaque)).toList();
  }

  private void add(DisplayList.Text text, Placement placement) {
    RectF shown = intersection(placement.clip, placement.transform.map(text.box()));
    if (!shown.isEmpty()) {
      Rect visible = new Rect();
      shown.roundOut(visible);
      runs.add(new Run(text, placement.transform, new ArrayList<>(List.of(visible))));
      charactersLeft -= text.text().length();
    }
  }

  private static void subtract(List<Rect> parts, RectF fill) {
    Rect hole =
        new Rect(
            (int) Math.ceil(fill.left),
            (int) Math.ceil(fill.top),
            (int) fill.right,
            (int) fill.bottom);
    for (int i = parts.size() - 1; i >= 0 && parts.size() < MAX_PARTS && !hole.isEmpty(); i--) {
      Rect part = parts.get(i);
      Rect gone = new Rect();
      if (gone.setIntersect(part, hole)) {
        parts.remove(i);
        List.of(
                new Rect(part.left, part.top, part.right, gone.top),
                new Rect(part.left, gone.bottom, part.right, part.bottom),
                new Rect(part.left, gone.top, gone.left, gone.bottom),
                new Rect(gone.right, gone.top, part.right, gone.bottom))
            .stream()
            .filter(rest -> !rest.isEmpty())
            .forEach(parts::add);
      }
    }
  }

  private static RectF intersection(RectF one, RectF other) {
    RectF intersection = new RectF();
    return intersection.setIntersect(one, other) ? intersection : new RectF();
  }

  private static TextRun describe(Run run) {
    boolean hasEdges = run.text.edges() != null && run.transform.isLevel();
    int[] edges = new int[hasEdges ? run.text.edges().length : 0];
    for (int i = 0; i < edges.length; i++) {
      edges[i] = Math.round(run.transform.mapX(run.text.edges()[i], 0));
    }
    int overhang = (int) Math.ceil(Math.abs(run.text.overhang() * run.transform.scaleX()));
    return new TextRun(run.text.text(), edges, overhang, run.visible);
  }
}
