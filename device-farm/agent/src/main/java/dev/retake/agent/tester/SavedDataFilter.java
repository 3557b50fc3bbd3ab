package dev.retake.agent.tester;

import dev.retake.agent.protocol.AgentEvent;
import dev.retake.agent.protocol.Channel;
import dev.retake.agent.protocol.EncodedEvent;
import dev.retake.agent.protocol.MessageFraming;
import dev.retake.port.Message;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Removes the app's saved data from a recording: the zip that it begins with, and the preferences
 * in each screen.
 */
final class SavedDataFilter {
  /** The size of a zip with no entries. */
  private static final int EMPTY_ZIP_BYTES = 22;

  private static final String[] STORED_FIELDS = {"preferences", "watched"};
  private static final String NOTICE =
      "the tester left out the app's saved data, so a replay begins with none";

  private SavedDataFilter() {}

  /** Writes a copy of the recording that has no saved data. */
  static void leaveOut(File recording, File copy) throws IOException, JSONException {
    try (RecordingFileReader reader = new RecordingFileReader(recording);
        DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream(copy)))) {
      while (reader.next()) {
        if (reader.event.isSnapshot()) {
          JSONObject screen = MessageFraming.decode(reader.readBlob());
          removeFromScreen(screen);
          MessageFraming.write(
              out, Channel.AGENT, reader.event.body(), MessageFraming.encode(screen));
        } else {
          boolean beganWithData = removeFrom(reader) > 0 && isBeginning(reader.event);
          reader.copyTo(out);
          if (beganWithData) {
            MessageFraming.write(out, notice(reader.event.uptimeAtBeginning()));
          }
        }
      }
    }
  }

  /**
   * Removes the saved data from the reader's message, unless that is a snapshot, and returns its
   * size.
   */
  static long removeFrom(RecordingFileReader reader) throws IOException {
    if (isBeginning(reader.event)) {
      int size = reader.blobLength();
      reader.skipBlob();
      return size > EMPTY_ZIP_BYTES ? size : 0;
    }
    JSONObject screen = reader.event.screen();
    return screen == null ? 0 : removeFromScreen(screen);
  }

  private static long removeFromScreen(JSONObject screen) {
    long size = 0;
    for (String field : STORED_FIELDS) {
      Object removed = screen.remove(field);
      size += removed == null ? 0 : removed.toString().length();
    }
    return size;
  }

  private static boolean isBeginning(EncodedEvent event) {
    return event.subject() == EncodedEvent.Subject.BEGINNING;
  }

  /**
   * Returns the notice that the data was left out. Without it, a replay that lacks the data would
   * seem to be the app's fault.
   */
  private static Message notice(long uptime) {
    return new AgentEvent.Stream(uptime, "process", "notice", NOTICE, null, null).toMessage();
  }
}
