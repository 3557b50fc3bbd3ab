package dev.retake.device.text;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.ColorFilter;
import android.graphics.Matrix;
import android.graphics.NinePatch;
import android.graphics.Paint;
import android.graphics.Path;
import android.graphics.Picture;
import android.graphics.PorterDuff;
import android.graphics.PorterDuffColorFilter;
import android.graphics.Rect;
import android.graphics.RectF;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Keeps a {@link DisplayList} beside each of Android's, which lie in native memory and cannot be
 * read. Each call is noted only once it has succeeded, so that a bad one fails as on a phone.
 *
 * <p>Android: {@code BaseCanvas} in frameworks/base/graphics/java/android/graphics/BaseCanvas.java;
 * {@code RenderNode#beginRecording} in
 * frameworks/base/graphics/java/android/graphics/RenderNode.java.
 */
public final class CanvasPatches {
  private static final String SOFTWARE = "android.graphics.BaseCanvas#";
  private static final String CANVAS = "android.graphics.Canvas#";
  private static final String HARDWARE = "android.graphics.BaseRecordingCanvas#";
  private static final String HARDWARE_28 = "android.view.RecordingCanvas#";

  /** A fill of fewer square pixels than this hides too little text to be worth noting. */
  private static final float MIN_FILL_AREA = 100 * 100;

  /** A rounded corner cuts this far into a rectangle, for each pixel of its radius. */
  static final float CORNER_CUT = 0.3f;

  /** A nine-patch's chunk has its padding at this byte: left, right, top and bottom, as ints. */
  private static final int PADDING_OFFSET = 12;

  /**
   * Maps a render node, picture or bitmap, and the canvas that is recording into it, to its list.
   */
  static final Map<Object, DisplayList> LISTS = Collections.synchronizedMap(new WeakHashMap<>());

  /** Maps a render node to what a view animation or a parent's static transformation does to it. */
  static final Map<Object, Transform> ANIMATIONS = Collections.synchronizedMap(new WeakHashMap<>());

  private CanvasPatches() {}

  @Replaces(value = "android.graphics.RenderNode#beginRecording", since = 29)
  static Object beginNode(Object node, Original begin) throws Throwable {
    Object canvas = begin.call();
    DisplayList list = new DisplayList();
    LISTS.put(node, list);
    LISTS.put(canvas, list);
    return canvas;
  }

  @Replaces(value = "android.view.RenderNode#start", until = 28)
  static Object beginNode28(Object node, Original begin) throws Throwable {
    return beginNode(node, begin);
  }

  @Replaces("android.graphics.Picture#beginRecording")
  static Object beginPicture(Picture picture, Original begin) throws Throwable {
    return beginNode(picture, begin);
  }

  @Replaces(
      value = {
        "android.graphics.RenderNode#setAnimationMatrix",
        "android.graphics.RenderNode#setStaticMatrix"
      },
      since = 29)
  static Object animate(Object node, Matrix matrix, Original set) throws Throwable {
    ANIMATIONS.compute(node, (same, earlier) -> matrix == null ? null : Transform.of(matrix));
    return set.call();
  }

  @Replaces(
      value = {
        "android.view.RenderNode#setAnimationMatrix",
        "android.view.RenderNode#setStaticMatrix"
      },
      until = 28)
  static Object animate28(Object node, Matrix matrix, Original set) throws Throwable {
    return animate(node, matrix, set);
  }

  @Replaces(value = "android.graphics.RecordingCanvas#drawRenderNode", since = 29)
  static void drawNode(Canvas canvas, Object node, Original draw) throws Throwable {
    draw.call();
    DisplayList list = LISTS.get(canvas);
    if (list != null) {
      list.add(
          new DisplayList.Node(list.placeOn(canvas, Transform.NONE), new WeakReference<>(node)));
    }
  }

  @Replaces(value = "android.view.DisplayListCanvas#drawRenderNode", until = 28)
  static void drawNode28(Canvas canvas, Object node, Original draw) throws Throwable {
    drawNode(canvas, node, draw);
  }

  @Replaces("android.graphics.Picture#draw")
  static void drawPicture(Picture picture, Canvas canvas, Original draw) throws Throwable {
    draw.call();
    nest(canvas, LISTS.get(picture), Transform.NONE);
  }

  @Replaces({
    SOFTWARE + "drawText",
    SOFTWARE + "drawTextRun",
    SOFTWARE + "drawTextOnPath",
    SOFTWARE + "drawBitmap"
  })
  static void drawInSoftware(Original draw) throws Throwable {
    Object[] call = draw.arguments();
    if (call[1] instanceof Bitmap || call[1] instanceof int[]) {
      draw.call();
      noteBitmap(call);
      return;
    }
    // One overload may call another.
    DisplayList list = listOf((Canvas) call[0]);
    boolean wasMuted = list.isMuted;
    list.isMuted = true;
    try {
      draw.call();
    } finally {
      list.isMuted = wasMuted;
    }
    if (!wasMuted) {
      noteText(list, call);
    }
  }

  @Replaces(
      value = {
        HARDWARE + "drawText",
        HARDWARE + "drawTextRun",
        HARDWARE + "drawTextOnPath",
        HARDWARE + "drawBitmap"
      },
      since = 29)
  static void drawInHardware(Original draw) throws Throwable {
    drawInSoftware(draw);
  }

  @Replaces(
      value = {
        HARDWARE_28 + "drawText",
        HARDWARE_28 + "drawTextRun",
        HARDWARE_28 + "drawTextOnPath",
        HARDWARE_28 + "drawBitmap"
      },
      until = 28)
  static void drawInHardware28(Original draw) throws Throwable {
    drawInSoftware(draw);
  }

  @Replaces({
    SOFTWARE + "drawRect",
    SOFTWARE + "drawRoundRect",
    SOFTWARE + "drawColor",
    SOFTWARE + "drawPatch"
  })
  static void fillInSoftware(Original draw) throws Throwable {
    draw.call();
    Object[] call = draw.arguments();
    RectF box = filledBy(call);
    if (box != null) {
      Canvas canvas = (Canvas) call[0];
      DisplayList list = LISTS.getOrDefault(canvas, LISTS.get(bitmapOf(canvas)));
      if (list != null) {
        list.add(new DisplayList.Fill(list.placeOn(canvas, Transform.NONE), box));
      }
    }
  }

  @Replaces(
      value = {
        HARDWARE + "drawRect",
        HARDWARE + "drawRoundRect",
        HARDWARE + "drawColor",
        HARDWARE + "drawPatch"
      },
      since = 29)
  static void fillInHardware(Original draw) throws Throwable {
    fillInSoftware(draw);
  }

  @Replaces(
      value = {
        HARDWARE_28 + "drawRect",
        HARDWARE_28 + "drawRoundRect",
        HARDWARE_28 + "drawColor",
        HARDWARE_28 + "drawPatch"
      },
      until = 28)
  static void fillInHardware28(Original draw) throws Throwable {
    fillInSoftware(draw);
  }

  @Replaces({
    CANVAS + "saveLayer",
    CANVAS + "saveLayerAlpha",
    CANVAS + "clipPath",
    CANVAS + "clipOutPath",
    CANVAS + "clipOutRect"
  })
  static Object beginEffect(Canvas canvas, Original begin) throws Throwable {
    listOf(canvas).isPlain = false;
    return begin.call();
  }

  /** Runs drawing of the system's own, whose text is the same in every frame. */
  public static void withoutText(Canvas canvas, Runnable drawing) {
    DisplayList list = listOf(canvas);
    list.isMuted = true;
    drawing.run();
    list.isMuted = false;
  }

  static DisplayList listOf(Canvas canvas) {
    DisplayList list = LISTS.get(canvas);
    Bitmap bitmap = list == null ? bitmapOf(canvas) : null;
    if (bitmap != null) {
      return LISTS.computeIfAbsent(bitmap, same -> new DisplayList());
    }
    return list == null ? new DisplayList() : list;
  }

  private static Bitmap bitmapOf(Canvas canvas) {
    return HiddenApi.get(canvas, "mBitmap", Bitmap.class);
  }

  /**
   * Notes a call that draws text. The overloads give the text, perhaps a part of it, and then the
   * position.
   */
  @SuppressWarnings("deprecation") // Older releases have no other computeBounds.
  private static void noteText(DisplayList list, Object[] call) {
    String text;
    if (!(call[2] instanceof Integer start)) {
      text = call[1].toString();
    } else if (call[1] instanceof char[] characters) {
      text = new String(characters, start, (Integer) call[3]);
    } else if (call[1] instanceof CharSequence characters) {
      text = characters.subSequence(start, (Integer) call[3]).toString();
    } else {
      char[] measured = (char[]) HiddenApi.call(call[1], "getChars");
      text = new String(measured, start, (Integer) call[3] - start);
    }
    Canvas canvas = (Canvas) call[0];
    Paint paint = (Paint) call[call.length - 1];
    int last = call.length - (call[call.length - 2] instanceof Boolean ? 3 : 2);
    if (text.isBlank()) {
      return;
    } else if (call[last - 2] instanceof Path path) {
      RectF box = new RectF();
      path.computeBounds(box, true);
      float reach = 2 * paint.getTextSize() + Math.abs((Float) call[last]);
      box.inset(-reach, -reach);
      list.add(new DisplayList.Text(list.placeOn(canvas, Transform.NONE), text, box, null, 0));
    } else {
      boolean isRtl = Boolean.TRUE.equals(call[call.length - 2]);
      list.addText(canvas, text, (Float) call[last - 1], (Float) call[last], isRtl, paint);
    }
  }

  private static void noteBitmap(Object[] call) {
    DisplayList drawn = LISTS.get(call[1]);
    if (drawn == null || !(call[1] instanceof Bitmap bitmap)) {
      return;
    }
    Canvas canvas = (Canvas) call[0];
    RectF whole = new RectF(0, 0, bitmap.getWidth(), bitmap.getHeight());
    if (call[2] instanceof Matrix matrix) {
      nest(canvas, drawn, Transform.of(matrix));
    } else if (call[2] instanceof Float left && call[3] instanceof Float top) {
      RectF to = new RectF(0, 0, bitmap.getScaledWidth(canvas), bitmap.getScaledHeight(canvas));
      to.offset(left, top);
      nest(canvas, drawn, Transform.between(whole, to));
    } else {
      RectF from = call[2] == null ? whole : boxOf(call[2]);
      nest(canvas, drawn, Transform.between(from, boxOf(call[3])));
    }
  }

  private static void nest(Canvas canvas, DisplayList drawn, Transform transform) {
    if (drawn != null) {
      DisplayList list = listOf(canvas);
      list.add(new DisplayList.Nested(list.placeOn(canvas, transform), drawn.items()));
    }
  }

  /**
   * Returns what a call paints over opaquely, or null if that is nothing, or little, or not known.
   */
  private static RectF filledBy(Object[] call) {
    if (call.length == 2 && call[1] instanceof Integer color) {
      return Color.alpha(color) == 255 ? DisplayList.everywhere() : null;
    } else if (call[1] instanceof NinePatch patch) {
      return call[3] == null || isOpaque((Paint) call[3]) ? inside(patch, boxOf(call[2])) : null;
    } else if (call.length < 6) {
      // The overloads that take a rectangle call those that take its edges.
      return call[1] instanceof RectF box && call.length == 3 ? filled(box, 0, call[2]) : null;
    }
    RectF box = new RectF((Float) call[1], (Float) call[2], (Float) call[3], (Float) call[4]);
    float radius = call.length == 6 ? 0 : Math.max((Float) call[5], (Float) call[6]);
    return filled(box, radius, call[call.length - 1]);
  }

  private static RectF filled(RectF box, float radius, Object paint) {
    if (box.width() * box.height() < MIN_FILL_AREA || !isOpaque((Paint) paint)) {
      return null;
    }
    RectF inside = new RectF(box);
    inside.inset(CORNER_CUT * radius, CORNER_CUT * radius);
    return inside;
  }

  /**
   * Returns the part within the padding if the picture is opaque across its middle, or else null.
   */
  private static RectF inside(NinePatch patch, RectF box) {
    Bitmap picture = patch.getBitmap();
    byte[] chunk = picture.getNinePatchChunk();
    if (chunk == null || picture.getConfig() == Bitmap.Config.HARDWARE) {
      return null;
    }
    var padding = ByteBuffer.wrap(chunk, PADDING_OFFSET, 16).order(ByteOrder.nativeOrder());
    int[] sides = {padding.getInt(), padding.getInt(), padding.getInt(), padding.getInt()};
    Rect own = new Rect(0, 0, picture.getWidth(), picture.getHeight());
    Rect inner = new Rect(sides[0], sides[2], own.right - sides[1], own.bottom - sides[3]);
    boolean isOpaque =
        own.contains(inner)
            && !inner.isEmpty()
            && Color.alpha(picture.getPixel(inner.centerX(), inner.centerY())) == 255
            && Color.alpha(picture.getPixel(inner.left, inner.centerY())) == 255
            && Color.alpha(picture.getPixel(inner.right - 1, inner.centerY())) == 255;
    box.set(box.left + sides[0], box.top + sides[2], box.right - sides[1], box.bottom - sides[3]);
    return isOpaque ? box : null;
  }

  private static boolean isOpaque(Paint paint) {
    ColorFilter filter = paint.getColorFilter();
    boolean staysOpaque =
        filter == null
            || filter instanceof PorterDuffColorFilter tint
                && tint.getMode() == PorterDuff.Mode.SRC_IN
                && Color.alpha(tint.getColor()) == 255;
    return staysOpaque
        && paint.getAlpha() == 255
        && paint.getStyle() != Paint.Style.STROKE
        && paint.getShader() == null
        && paint.getXfermode() == null
        && paint.getMaskFilter() == null
        && paint.getPathEffect() == null;
  }

  private static RectF boxOf(Object rectangle) {
    return rectangle instanceof Rect whole ? new RectF(whole) : new RectF((RectF) rectangle);
  }
}
