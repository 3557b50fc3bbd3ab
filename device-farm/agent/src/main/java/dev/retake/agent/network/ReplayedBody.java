package dev.retake.agent.network;

import dev.retake.agent.streams.ExceptionCodec;
import dev.retake.agent.streams.RecordedEvent;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.util.Iterator;
import java.util.List;
import org.json.JSONObject;

/** A recorded body, whose parts come as slowly as they did. */
final class ReplayedBody extends PartInputStream {
  private final Iterator<RecordedEvent> parts;
  private JSONObject latest = new JSONObject();

  ReplayedBody(List<RecordedEvent> parts) {
    this.parts = parts.iterator();
  }

  static void pause(JSONObject before) throws InterruptedIOException {
    try {
      if (before.optLong("wait") > 0) {
        Thread.sleep(before.optLong("wait"));
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  static void throwIfFailed(JSONObject outcome) throws IOException {
    Exception failure = ExceptionCodec.decode(outcome);
    if (failure != null) {
      throw failure instanceof IOException ? (IOException) failure : new IOException(failure);
    }
  }

  @Override
  protected byte[] nextPart() throws IOException {
    if (parts.hasNext()) {
      RecordedEvent next = parts.next();
      latest = next.data;
      pause(latest);
      return next.bytes();
    }
    throwIfFailed(latest);
    if (!latest.optBoolean("last")) {
      throw new SocketException("the recording holds no more of this response");
    }
    return null;
  }
}
