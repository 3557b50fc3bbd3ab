package dev.retake.agent.network;

import android.os.SystemClock;
import dev.retake.agent.streams.ExceptionCodec;
import dev.retake.agent.util.Bytes;
import dev.retake.port.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.json.JSONObject;

/** Records a response's body as the app reads it. */
final class RecordingBody extends PartInputStream {
  /**
   * How much of a body is read at once, unless it may never end, so that it is whole in the
   * recording.
   */
  private static final int READ_AHEAD_BYTES = 4 << 20;

  /** The most bytes in each later event of a body. */
  private static final int PART_BYTES = 64 << 10;

  private final NetworkSource network;
  private final int id;
  private final InputStream real;
  private byte[] first;
  private IOException failure;
  private boolean hasEnded;

  RecordingBody(NetworkSource network, int id, Response response) {
    this.network = network;
    this.id = id;
    real = response.body;
    boolean mayNeverEnd =
        response.headers.contentLength() < 0
            && String.valueOf(response.headers.get("Content-Type"))
                .matches("(?i)(audio|video|multipart)/.*|.*(event-stream|ndjson|stream\\+json).*");
    first = mayNeverEnd ? null : fetch(true);
  }

  @Override
  protected byte[] nextPart() throws IOException {
    byte[] next = first != null ? first : hasEnded ? null : fetch(false);
    first = null;
    if (next == null && failure != null) {
      throw failure;
    }
    return next;
  }

  @Override
  public void close() throws IOException {
    real.close();
  }

  private byte[] fetch(boolean ahead) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    long began = SystemClock.uptimeMillis();
    try {
      if (ahead) {
        hasEnded = Bytes.copy(real, bytes, READ_AHEAD_BYTES) < READ_AHEAD_BYTES;
      } else {
        byte[] buffer = new byte[PART_BYTES];
        int count = real.read(buffer);
        hasEnded = count < 0;
        bytes.write(buffer, 0, Math.max(0, count));
      }
    } catch (IOException thrown) {
      failure = thrown;
      hasEnded = true;
    }
    JSONObject data = failure == null ? new JSONObject() : ExceptionCodec.encode(failure);
    Json.put(data, "id", id);
    Json.put(data, "wait", SystemClock.uptimeMillis() - began);
    Json.flag(data, "last", hasEnded);
    network.emitIfObserved("body", data, bytes.toByteArray());
    return bytes.toByteArray();
  }
}
