package dev.retake.agent.protocol;

import dev.retake.port.Message;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Frames messages on a virtual device's standard streams, on the agent's socket and in a tester's
 * recording. Each is a {@link Header}, a body, which is JSON in UTF-8, and a blob.
 */
public final class MessageFraming {
  /** A channel byte, and the lengths of the body and the blob as big-endian 32-bit numbers. */
  public static final class Header {
    public static final int BYTES = 9;

    public final int bodyLength;
    public final int blobLength;

    private final int channel;

    public Header(Channel channel, int bodyLength, int blobLength) {
      this(channel.ordinal(), bodyLength, blobLength);
    }

    private Header(int channel, int bodyLength, int blobLength) {
      this.channel = channel;
      this.bodyLength = bodyLength;
      this.blobLength = blobLength;
    }

    public static Header read(DataInputStream in) throws IOException {
      return new Header(in.readByte(), in.readInt(), in.readInt());
    }

    public Channel channel() {
      return Channel.values()[channel];
    }

    /** Reads the body that follows this header. */
    public byte[] readBody(DataInputStream in) throws IOException {
      byte[] body = new byte[bodyLength];
      in.readFully(body);
      return body;
    }

    public void write(DataOutputStream out) throws IOException {
      out.writeByte(channel);
      out.writeInt(bodyLength);
      out.writeInt(blobLength);
    }
  }

  private MessageFraming() {}

  /** Reads a message from the host, which never has a blob. */
  public static JSONObject read(DataInputStream in) throws IOException, JSONException {
    return decode(Header.read(in).readBody(in));
  }

  /** Writes a message of the agent's. */
  public static void write(DataOutputStream out, Message message) throws IOException {
    write(out, Channel.AGENT, encode(message.json), message.blob);
  }

  public static void write(DataOutputStream out, Channel channel, byte[] body, byte[] blob)
      throws IOException {
    new Header(channel, body.length, blob.length).write(out);
    out.write(body);
    out.write(blob);
    out.flush();
  }

  public static byte[] encode(JSONObject json) {
    return json.toString().getBytes(StandardCharsets.UTF_8);
  }

  public static JSONObject decode(byte[] body) throws JSONException {
    return new JSONObject(new String(body, StandardCharsets.UTF_8));
  }
}
