package dev.retake.device.window;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Holds a frame without the rows that repeat the one above, which on a screen are most of them.
 *
 * @param heights how many times each of {@code rows} stands
 */
public record BandedPixels(int width, int height, int[] heights, byte[] rows, boolean blueFirst) {
  static BandedPixels of(ByteBuffer pixels, int width, int height, boolean blueFirst) {
    int stride = width * Integer.BYTES;
    int[] heights = new int[height];
    int count = 0;
    for (int at = 0; at < height * stride; at += stride) {
      boolean repeats =
          at > 0 && pixels.slice(at, stride).mismatch(pixels.slice(at - stride, stride)) < 0;
      heights[repeats ? count - 1 : count++]++;
    }
    byte[] rows = new byte[count * stride];
    for (int band = 0, top = 0; band < count; top += heights[band++]) {
      pixels.get(top * stride, rows, band * stride, stride);
    }
    return new BandedPixels(width, height, Arrays.copyOf(heights, count), rows, blueFirst);
  }

  public int[] toArgb() {
    int[] pixels = new int[width * height];
    var words = ByteBuffer.wrap(rows).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    for (int band = 0, y = 0; band < heights.length; band++) {
      for (int end = y + heights[band]; y < end; y++) {
        words.get(band * width, pixels, y * width, width);
      }
    }
    for (int i = 0; !blueFirst && i < pixels.length; i++) {
      pixels[i] = Integer.rotateRight(Integer.reverseBytes(pixels[i]), Byte.SIZE);
    }
    return pixels;
  }
}
