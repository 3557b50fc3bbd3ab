package dev.retake.agent.streams;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.json.JSONObject;

/** One event of a recording. Its bytes stay on disk until they are asked for. */
public final class RecordedEvent {
  /** The step that it came after. */
  public final int step;

  public final long at;
  public final String key;
  public final JSONObject data;
  public final int size;

  private final File file;
  private final long offset;

  RecordedEvent(JSONObject line, File file, long offset) {
    step = line.optInt("step");
    at = line.optLong("at");
    key = line.optString("key");
    data = line.has("data") ? line.optJSONObject("data") : new JSONObject();
    size = line.optInt("bytes");
    this.file = file;
    this.offset = offset;
  }

  public byte[] bytes() {
    byte[] bytes = new byte[size];
    try {
      RandomAccessFile from = new RandomAccessFile(file, "r");
      try {
        from.seek(offset);
        from.readFully(bytes);
      } finally {
        from.close();
      }
    } catch (IOException gone) {
      throw new IllegalStateException("the recording cannot be read", gone);
    }
    return bytes;
  }
}
