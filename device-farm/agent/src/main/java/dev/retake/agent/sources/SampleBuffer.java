package dev.retake.agent.sources;

import dev.retake.agent.hooks.Call;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The array or buffer that a read of the microphone fills, as little-endian bytes. */
final class SampleBuffer {
  private final Object target;
  private final int offset;
  private final int count;
  private final int width;

  SampleBuffer(Call read) {
    target = read.argument(0);
    boolean isBuffer = target instanceof ByteBuffer;
    offset = isBuffer ? 0 : (Integer) read.argument(1);
    count =
        isBuffer
            ? Math.min((Integer) read.argument(1), ((ByteBuffer) target).capacity())
            : (Integer) read.argument(2);
    width = target instanceof short[] ? 2 : target instanceof float[] ? 4 : 1;
  }

  int bytesWanted() {
    return count * width;
  }

  /** Fills the app's array or buffer, and returns what the read is to return. */
  int put(byte[] bytes) {
    ByteBuffer from = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (target instanceof short[]) {
      from.asShortBuffer().get((short[]) target, offset, count);
    } else if (target instanceof float[]) {
      from.asFloatBuffer().get((float[]) target, offset, count);
    } else {
      asBuffer().put(bytes);
    }
    return count;
  }

  byte[] get(int read) {
    ByteBuffer to = ByteBuffer.allocate(read * width).order(ByteOrder.LITTLE_ENDIAN);
    if (target instanceof short[]) {
      to.asShortBuffer().put((short[]) target, offset, read);
    } else if (target instanceof float[]) {
      to.asFloatBuffer().put((float[]) target, offset, read);
    } else {
      asBuffer().get(to.array());
    }
    return to.array();
  }

  /**
   * Returns a view of the target, since a read leaves the position of the app's buffer as it is.
   */
  private ByteBuffer asBuffer() {
    if (target instanceof byte[]) {
      return ByteBuffer.wrap((byte[]) target, offset, count);
    }
    ByteBuffer whole = ((ByteBuffer) target).duplicate();
    whole.clear();
    return whole;
  }
}
