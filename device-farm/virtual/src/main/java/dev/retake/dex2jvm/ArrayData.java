package dev.retake.dex2jvm;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Implements the dex instruction {@code fill-array-data} for translated code. */
public final class ArrayData {
  private ArrayData() {}

  /** Fills the start of a primitive array from little-endian bytes, one in each character. */
  public static void fill(Object array, int elementSize, String data) {
    int count = data.length() / elementSize;
    int length = Array.getLength(array);
    if (count > length) {
      throw new ArrayIndexOutOfBoundsException(
          "failed FILL_ARRAY_DATA; length=" + length + ", index=" + count);
    }
    ByteBuffer bytes =
        ByteBuffer.wrap(data.getBytes(StandardCharsets.ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
    // A pattern switch would cost every app a bootstrap method at start-up.
    if (array instanceof int[] ints) {
      bytes.asIntBuffer().get(ints, 0, count);
    } else if (array instanceof byte[] plain) {
      bytes.get(plain, 0, count);
    } else if (array instanceof float[] floats) {
      bytes.asFloatBuffer().get(floats, 0, count);
    } else if (array instanceof char[] chars) {
      bytes.asCharBuffer().get(chars, 0, count);
    } else if (array instanceof long[] longs) {
      bytes.asLongBuffer().get(longs, 0, count);
    } else if (array instanceof short[] shorts) {
      bytes.asShortBuffer().get(shorts, 0, count);
    } else if (array instanceof double[] doubles) {
      bytes.asDoubleBuffer().get(doubles, 0, count);
    } else {
      boolean[] booleans = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        booleans[i] = bytes.get(i) != 0;
      }
    }
  }
}
