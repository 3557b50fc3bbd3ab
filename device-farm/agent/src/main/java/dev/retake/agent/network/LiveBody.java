package dev.retake.agent.network;

import dev.retake.port.Json;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;

/**
 * A response's body that is not recorded. The host is told its start, once the app has read that.
 */
final class LiveBody extends FilterInputStream {
  /**
   * How much of a body the host is told. Answers that hold credentials are shorter, and pictures
   * need not travel to the host.
   */
  private static final int REPORTED_BYTES = 256 << 10;

  private final NetworkSource network;
  private final int id;
  private final long length;

  /** The bytes read so far, or null once they have been reported. */
  private ByteArrayOutputStream start = new ByteArrayOutputStream();

  LiveBody(NetworkSource network, int id, Response response) {
    super(response.body);
    this.network = network;
    this.id = id;
    length = response.headers.contentLength();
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
      if (count < 0 || start.size() == length || start.size() >= REPORTED_BYTES) {
        reportStart();
      }
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    reportStart();
    in.close();
  }

  private void reportStart() {
    if (start != null) {
      network.emitIfObserved("body", Json.of("id", id, "last", true), start.toByteArray());
      start = null;
    }
  }
}
