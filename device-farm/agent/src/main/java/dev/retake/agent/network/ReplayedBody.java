package dev.retake.agent.network;

import dev.retake.agent.world.Clip;
import dev.retake.agent.world.Failures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.util.Iterator;
import java.util.List;
import org.json.JSONObject;

/** A recorded body, whose parts come as slowly as they did. */
final class ReplayedBody extends Parts {
  private final Iterator<Clip> parts;
  private JSONObject latest = new JSONObject();

  ReplayedBody(List<Clip> parts) {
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
    Exception failure = Failures.revive(outcome);
    if (failure != null) {
      throw failure instanceof IOException ? (IOException) failure : new IOException(failure);
    }
  }

  @Override
  protected byte[] nextPart() throws IOException {
    if (parts.hasNext()) {
      Clip next = parts.next();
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
