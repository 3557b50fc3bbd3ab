package dev.retake.agent.phone;

import dev.retake.agent.util.Bytes;
import dev.retake.port.Message;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Reads and writes the messages on the agent's socket and in a tester's recording: a channel byte,
 * two lengths, JSON and a blob.
 */
public final class MessageFraming {
  private static final int AGENT_CHANNEL = 1;

  private MessageFraming() {}

  public static void write(DataOutputStream out, Message message) throws IOException {
    byte[] json = message.json.toString().getBytes(StandardCharsets.UTF_8);
    out.writeByte(AGENT_CHANNEL);
    out.writeInt(json.length);
    out.writeInt(message.blob.length);
    out.write(json);
    out.write(message.blob);
    out.flush();
  }

  /** Reads a request, which has no blob. */
  static JSONObject read(DataInputStream in) throws IOException, JSONException {
    in.readByte();
    byte[] json = new byte[in.readInt()];
    in.readInt();
    in.readFully(json);
    return new JSONObject(Bytes.text(json));
  }
}
