package dev.retake.agent.network;

import dev.retake.port.Json;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;

/**
 * A response's body that is not recorded. The host is told its start, once the app has read that.
 */
final class LiveBody extends FilterInputStream {
  /** Answers that hold credentials are shorter, and pictures need not travel to the host. */
  private static final int TOLD_BYTES = 256 << 10;

  private final Network network;
  private final int id;
  private final long length;

  /** Null once it has been told. */
  private ByteArrayOutputStream start = new ByteArrayOutputStream();

  LiveBody(Network network, int id, Reply reply) {
    super(reply.body);
    this.network = network;
    this.id = id;
    length = reply.headers.contentLength();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 255;
  }

  @Override
  public int read(byte[] to, int offset, int most) throws IOException {
    int count = in.read(to, offset, most);
    if (start != null) {
      start.write(to, offset, Math.max(count, 0));
      if (count < 0 || start.size() == length || start.size() >= TOLD_BYTES) {
        tell();
      }
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    tell();
    in.close();
  }

  private void tell() {
    if (start != null) {
      network.tell("body", Json.of("id", id, "last", true), start.toByteArray());
      start = null;
    }
  }
}
