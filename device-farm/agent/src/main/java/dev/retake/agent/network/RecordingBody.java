package dev.retake.agent.network;

import android.os.SystemClock;
import dev.retake.agent.world.Bytes;
import dev.retake.agent.world.Failures;
import dev.retake.port.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.json.JSONObject;

/** Records a response's body as the app reads it. */
final class RecordingBody extends Parts {
  /** A body that is no broadcast is read this far at once, so that it is whole in the recording. */
  private static final int READ_AHEAD_BYTES = 4 << 20;

  private static final int PART_BYTES = 64 << 10;

  private final Network network;
  private final int id;
  private final InputStream real;
  private byte[] first;
  private IOException failure;
  private boolean hasEnded;

  RecordingBody(Network network, int id, Reply reply) {
    this.network = network;
    this.id = id;
    real = reply.body;
    boolean mayNeverEnd =
        reply.headers.contentLength() < 0
            && String.valueOf(reply.headers.get("Content-Type"))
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
    JSONObject data = failure == null ? new JSONObject() : Failures.describe(failure);
    Json.put(data, "id", id);
    Json.put(data, "wait", SystemClock.uptimeMillis() - began);
    Json.flag(data, "last", hasEnded);
    network.tell("body", data, bytes.toByteArray());
    return bytes.toByteArray();
  }
}
