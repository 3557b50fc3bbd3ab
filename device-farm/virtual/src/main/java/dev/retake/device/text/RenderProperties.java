package dev.retake.device.text;

import android.graphics.RectF;
import dev.retake.device.reflect.ApiLevel;
import dev.retake.device.reflect.HiddenApi;
import org.robolectric.nativeruntime.RenderNodeNatives;

/**
 * Describes how a render node is placed in its parent, as hwui's class of this name does.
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

  /** Reads a render node, whose class depends on the API level. */
  static RenderProperties of(Object node) {
    RectF frame;
    boolean clipsToBounds;
    if (ApiLevel.API >= 29) {
      frame =
          new RectF(
              (Integer) HiddenApi.call(node, "getLeft"),
              (Integer) HiddenApi.call(node, "getTop"),
              (Integer) HiddenApi.call(node, "getRight"),
              (Integer) HiddenApi.call(node, "getBottom"));
      clipsToBounds = (Boolean) HiddenApi.call(node, "getClipToBounds");
    } else {
      long own = HiddenApi.get(node, "mNativeRenderNode", Long.class);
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
            .after(Transform.read(matrix -> HiddenApi.call(node, "getMatrix", matrix)));
    return new RenderProperties(
        transform,
        new RectF(0, 0, frame.width(), frame.height()),
        clipsToBounds,
        (Boolean) HiddenApi.call(node, "getClipToOutline"),
        (Float) HiddenApi.call(node, "getAlpha"),
        (Float) HiddenApi.call(node, "getElevation")
            + (Float) HiddenApi.call(node, "getTranslationZ"));
  }
}
