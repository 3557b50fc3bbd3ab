package dev.retake.agent.tester;

import dev.retake.agent.protocol.Channel;
import dev.retake.agent.protocol.EncodedEvent;
import dev.retake.agent.protocol.MessageFraming;
import dev.retake.agent.util.Bytes;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import org.json.JSONException;

/**
 * Reads the whole messages of a tester's recording in order. A blob stays on the disk until it is
 * asked for.
 */
final class RecordingFileReader implements Closeable {
  /** The current event, which the caller may change before it is copied. */
  EncodedEvent event;

  private final DataInputStream in;
  private long unread;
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
    if (unread < MessageFraming.Header.BYTES) {
      return false;
    }
    MessageFraming.Header header = MessageFraming.Header.read(in);
    unread -= (long) MessageFraming.Header.BYTES + header.bodyLength + header.blobLength;
    if (header.bodyLength <= 0 || header.blobLength < 0 || unread < 0) {
      return false;
    }
    event = new EncodedEvent(MessageFraming.decode(header.readBody(in)));
    blobLength = header.blobLength;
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
    byte[] body = event.body();
    new MessageFraming.Header(Channel.AGENT, body.length, blobLength).write(out);
    out.write(body);
    Bytes.copy(in, out, blobLength);
    blobLength = 0;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
