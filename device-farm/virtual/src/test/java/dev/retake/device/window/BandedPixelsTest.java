package dev.retake.device.window;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

class BandedPixelsTest {
  @Test
  void repeatedRowsAreStoredOnceAndComeBack() {
    int[] pixels = {1, 2, 1, 2, 1, 3, 1, 2};
    ByteBuffer bytes =
        ByteBuffer.allocate(pixels.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(pixels);
    BandedPixels bands = BandedPixels.of(bytes, 2, 4, true);
    assertArrayEquals(new int[] {2, 1, 1}, bands.heights());
    assertArrayEquals(pixels, bands.toArgb());
  }

  @Test
  void redFirstBytesBecomeArgb() {
    ByteBuffer rgba = ByteBuffer.wrap(new byte[] {0x11, 0x22, 0x33, 0x44});
    assertArrayEquals(new int[] {0x44112233}, BandedPixels.of(rgba, 1, 1, false).toArgb());
  }
}
