package dev.retake.device.text;

import android.graphics.Matrix;
import android.graphics.RectF;
import java.util.function.Consumer;

/**
 * Represents an affine transform. Android's own Matrix takes native memory, which is never freed
 * here.
 */
record Transform(float scaleX, float skewX, float x, float skewY, float scaleY, float y) {
  static final Transform NONE = translation(0, 0);

  private static final Matrix SCRATCH = new Matrix();

  static Transform translation(float x, float y) {
    return new Transform(1, 0, x, 0, 1, y);
  }

  /** Returns the transform that stretches one rectangle over another. */
  static Transform between(RectF from, RectF to) {
    float scaleX = to.width() / from.width();
    float scaleY = to.height() / from.height();
    return new Transform(
        scaleX, 0, to.left - from.left * scaleX, 0, scaleY, to.top - from.top * scaleY);
  }

  /** Returns the transform that {@code source} puts in a matrix. */
  static synchronized Transform read(Consumer<Matrix> source) {
    source.accept(SCRATCH);
    return of(SCRATCH);
  }

  static Transform of(Matrix matrix) {
    float[] values = new float[9];
    matrix.getValues(values);
    return new Transform(values[0], values[1], values[2], values[3], values[4], values[5]);
  }

  /** Returns the transform that applies {@code inner} first, and then this. */
  Transform after(Transform inner) {
    return new Transform(
        scaleX * inner.scaleX + skewX * inner.skewY,
        scaleX * inner.skewX + skewX * inner.scaleY,
        mapX(inner.x, inner.y),
        skewY * inner.scaleX + scaleY * inner.skewY,
        skewY * inner.skewX + scaleY * inner.scaleY,
        mapY(inner.x, inner.y));
  }

  boolean isLevel() {
    return skewX == 0 && skewY == 0;
  }

  float mapX(float across, float down) {
    return scaleX * across + skewX * down + x;
  }

  private float mapY(float across, float down) {
    return skewY * across + scaleY * down + y;
  }

  /** Returns the bounds of what a rectangle becomes. */
  RectF map(RectF box) {
    float left = mapX(box.left, box.top);
    float top = mapY(box.left, box.top);
    RectF bounds = new RectF(left, top, left, top);
    bounds.union(mapX(box.right, box.top), mapY(box.right, box.top));
    bounds.union(mapX(box.left, box.bottom), mapY(box.left, box.bottom));
    bounds.union(mapX(box.right, box.bottom), mapY(box.right, box.bottom));
    return bounds;
  }
}
