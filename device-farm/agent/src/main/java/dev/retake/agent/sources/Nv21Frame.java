package dev.retake.agent.sources;

import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.graphics.Color;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** A camera frame in NV21: a plane of brightness, and then pairs of V and U at half its size. */
final class Nv21Frame {
  private static final byte GREY = (byte) 128;

  /**
   * The most pixels that a fed image keeps on its longer side, which is a common size of previews.
   */
  private static final int MAX_SIDE_PIXELS = 1280;

  final int width;
  final int height;
  final byte[] nv21;

  Nv21Frame(int width, int height, byte[] nv21) {
    this.width = width;
    this.height = height;
    this.nv21 = nv21;
  }

  /** Decodes an image file, or returns null for bytes that are none. */
  static Nv21Frame decode(byte[] file) {
    Bitmap bitmap = BitmapFactory.decodeByteArray(file, 0, file.length);
    if (bitmap == null) {
      return null;
    }
    int stride =
        (Math.max(bitmap.getWidth(), bitmap.getHeight()) + MAX_SIDE_PIXELS - 1) / MAX_SIDE_PIXELS;
    int width = Math.max(2, bitmap.getWidth() / stride & ~1);
    int height = Math.max(2, bitmap.getHeight() / stride & ~1);
    int[] pixels = new int[width * height];
    Bitmap.createScaledBitmap(bitmap, width, height, false)
        .getPixels(pixels, 0, width, 0, 0, width, height);
    byte[] nv21 = new byte[size(width, height)];
    for (int i = 0; i < pixels.length; i++) {
      int pixel = Color.alpha(pixels[i]) < 128 ? Color.WHITE : pixels[i];
      int red = pixel >> 16 & 255;
      int green = pixel >> 8 & 255;
      int blue = pixel & 255;
      nv21[i] = (byte) (77 * red + 150 * green + 29 * blue >> 8);
      int pair = pixels.length + i / width / 2 * width + (i % width & ~1);
      nv21[pair] = (byte) ((128 * red - 107 * green - 21 * blue >> 8) + 128);
      nv21[pair + 1] = (byte) ((128 * blue - 43 * red - 85 * green >> 8) + 128);
    }
    return new Nv21Frame(width, height, nv21);
  }

  static int size(int width, int height) {
    return width * height * 3 / 2;
  }

  /** Returns all of this frame, in the middle of a white one of that size. */
  Nv21Frame fitted(int newWidth, int newHeight) {
    if (newWidth == width && newHeight == height) {
      return this;
    }
    byte[] fitted = new byte[size(newWidth, newHeight)];
    Arrays.fill(fitted, 0, newWidth * newHeight, (byte) 255);
    Arrays.fill(fitted, newWidth * newHeight, fitted.length, GREY);
    float scale = Math.max((float) width / newWidth, (float) height / newHeight);
    for (int y = 0; y < (newHeight & ~1); y++) {
      int fromY = (int) Math.floor((y + 0.5f - newHeight / 2f) * scale + height / 2f);
      for (int x = 0; x < (newWidth & ~1) && fromY >= 0 && fromY < height; x++) {
        int fromX = (int) Math.floor((x + 0.5f - newWidth / 2f) * scale + width / 2f);
        if (fromX >= 0 && fromX < width) {
          fitted[y * newWidth + x] = nv21[fromY * width + fromX];
          fitted[(newHeight + y / 2) * newWidth + x] =
              nv21[(height + fromY / 2) * width + (fromX & ~1) + (x & 1)];
        }
      }
    }
    return new Nv21Frame(newWidth, newHeight, fitted);
  }

  byte[] jpeg() {
    int[] pixels = new int[width * height];
    for (int i = 0; i < pixels.length; i++) {
      int pair = pixels.length + i / width / 2 * width + (i % width & ~1);
      int y = nv21[i] & 255;
      int v = (nv21[pair] & 255) - 128;
      int u = (nv21[pair + 1] & 255) - 128;
      pixels[i] =
          Color.rgb(
              clamp(y + (359 * v >> 8)),
              clamp(y - (88 * u + 183 * v >> 8)),
              clamp(y + (454 * u >> 8)));
    }
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    Bitmap.createBitmap(pixels, width, height, Bitmap.Config.ARGB_8888)
        .compress(Bitmap.CompressFormat.JPEG, 90, jpeg);
    return jpeg.toByteArray();
  }

  private static int clamp(int channel) {
    return Math.max(0, Math.min(255, channel));
  }
}
