package dev.retake.agent.streams;

import dev.retake.agent.util.Bytes;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Reads a file of recorded events from first to last: each is a line of JSON, and then its bytes.
 */
public final class EventReader {
  /** How much is read each time that the file is opened, so that small events share an opening. */
  private static final int READ_AHEAD_BYTES = 16 << 10;

  private final File file;
  private final int firstStep;
  private final ArrayDeque<RecordedEvent> ahead = new ArrayDeque<>();
  private long position;

  /**
   * Makes a reader that skips the events before {@code firstStep}. A file that is absent has no
   * events.
   */
  public EventReader(File file, int firstStep) {
    this.file = file;
    this.firstStep = firstStep;
  }

  /** Returns the next event without consuming it, or null at the end. */
  public RecordedEvent peek() {
    try {
      while (ahead.isEmpty() && position >= 0) {
        readAhead();
      }
    } catch (IOException | JSONException unreadable) {
      throw new IllegalStateException("the recording cannot be read", unreadable);
    }
    return ahead.peek();
  }

  public RecordedEvent next() {
    peek();
    return ahead.poll();
  }

  /** Reads the next few events. The file is not kept open, since nothing would ever close it. */
  private void readAhead() throws IOException, JSONException {
    long length = file.length();
    if (position >= length) {
      position = -1;
      return;
    }
    InputStream from = new BufferedInputStream(new FileInputStream(file));
    try {
      skip(from, position);
      for (long end = Math.min(length, position + READ_AHEAD_BYTES); position < end; ) {
        byte[] line = Bytes.line(from);
        position += line.length + 1;
        RecordedEvent event = new RecordedEvent(new JSONObject(Bytes.text(line)), file, position);
        position += event.size;
        skip(from, event.size);
        if (event.step >= firstStep) {
          ahead.add(event);
        }
      }
    } finally {
      from.close();
    }
  }

  private static void skip(InputStream from, long count) throws IOException {
    for (long left = count; left > 0; ) {
      left -= from.skip(left);
    }
  }
}
