package dev.retake.device.text;

import android.graphics.RectF;
import dev.retake.device.link.Hidden;
import dev.retake.device.link.Level;
import org.robolectric.nativeruntime.RenderNodeNatives;

/**
 * How a render node is placed in its parent, as hwui's class of this name has it.
 *
 * @param bounds in the node's own coordinates
 */
record RenderProperties(
    Transform transform,
    RectF bounds,
    boolean clipsToBounds,
    boolean clipsToOutline,
    float alpha,
    float z) {

  /** The node's class depends on the release. */
  static RenderProperties of(Object node) {
    RectF frame;
    boolean clipsToBounds;
    if (Level.API >= 29) {
      frame =
          new RectF(
              (Integer) Hidden.call(node, "getLeft"),
              (Integer) Hidden.call(node, "getTop"),
              (Integer) Hidden.call(node, "getRight"),
              (Integer) Hidden.call(node, "getBottom"));
      clipsToBounds = (Boolean) Hidden.call(node, "getClipToBounds");
    } else {
      long own = Hidden.get(node, "mNativeRenderNode", Long.class);
      frame =
          new RectF(
              RenderNodeNatives.nGetLeft(own),
              RenderNodeNatives.nGetTop(own),
              RenderNodeNatives.nGetRight(own),
              RenderNodeNatives.nGetBottom(own));
      clipsToBounds = RenderNodeNatives.nGetClipToBounds(own);
    }
    Transform transform =
        Transform.translation(frame.left, frame.top)
            .after(CanvasPatches.ANIMATIONS.getOrDefault(node, Transform.NONE))
            .after(Transform.read(matrix -> Hidden.call(node, "getMatrix", matrix)));
    return new RenderProperties(
        transform,
        new RectF(0, 0, frame.width(), frame.height()),
        clipsToBounds,
        (Boolean) Hidden.call(node, "getClipToOutline"),
        (Float) Hidden.call(node, "getAlpha"),
        (Float) Hidden.call(node, "getElevation") + (Float) Hidden.call(node, "getTranslationZ"));
  }
}
