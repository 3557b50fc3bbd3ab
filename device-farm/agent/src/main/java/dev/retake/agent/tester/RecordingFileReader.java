package dev.retake.agent.tester;

import dev.retake.agent.util.Bytes;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Reads the whole messages of a tester's recording in order. A blob stays on the disk until it is
 * asked for.
 */
final class RecordingFileReader implements Closeable {
  /** The size of a message's header: a channel byte and two lengths. */
  private static final int HEADER_BYTES = 9;

  /** The current message's JSON, which the caller may change before it is copied. */
  JSONObject json;

  private final DataInputStream in;
  private long unread;
  private int channel;
  private int blobLength;

  RecordingFileReader(File recording) throws IOException {
    unread = recording.length();
    in = new DataInputStream(new BufferedInputStream(new FileInputStream(recording)));
  }

  /**
   * Moves to the next message. Returns false at the end, or where a dying process cut the file off.
   */
  boolean next() throws IOException, JSONException {
    skipBlob();
    if (unread < HEADER_BYTES) {
      return false;
    }
    channel = in.readByte();
    int jsonLength = in.readInt();
    int length = in.readInt();
    unread -= (long) HEADER_BYTES + jsonLength + length;
    if (jsonLength <= 0 || length < 0 || unread < 0) {
      return false;
    }
    json = new JSONObject(Bytes.text(Bytes.read(in, jsonLength)));
    blobLength = length;
    return true;
  }

  /** Returns how many bytes of the current message's blob have not been read or skipped. */
  int blobLength() {
    return blobLength;
  }

  byte[] readBlob() throws IOException {
    byte[] blob = new byte[blobLength];
    in.readFully(blob);
    blobLength = 0;
    return blob;
  }

  void skipBlob() throws IOException {
    if (in.skipBytes(blobLength) != blobLength) {
      throw new IOException("the recording has become shorter");
    }
    blobLength = 0;
  }

  /** Writes the current message with what is left of its blob. */
  void copyTo(DataOutputStream out) throws IOException {
    byte[] text = json.toString().getBytes(StandardCharsets.UTF_8);
    out.writeByte(channel);
    out.writeInt(text.length);
    out.writeInt(blobLength);
    out.write(text);
    Bytes.copy(in, out, blobLength);
    blobLength = 0;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
