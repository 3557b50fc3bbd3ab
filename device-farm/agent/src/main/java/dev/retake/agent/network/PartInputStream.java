package dev.retake.agent.network;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A stream that is made a part at a time. */
abstract class PartInputStream extends InputStream {
  private InputStream part = new ByteArrayInputStream(new byte[0]);

  /** Returns the next part, or null at the end, however often it is asked. */
  protected abstract byte[] nextPart() throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 255;
  }

  @Override
  public final int read(byte[] to, int offset, int count) throws IOException {
    while (count > 0 && part.available() == 0) {
      byte[] next = nextPart();
      if (next == null) {
        return -1;
      }
      part = new ByteArrayInputStream(next);
    }
    return count == 0 ? 0 : part.read(to, offset, count);
  }

  @Override
  public final int available() throws IOException {
    return part.available();
  }
}
