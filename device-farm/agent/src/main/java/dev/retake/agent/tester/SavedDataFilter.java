package dev.retake.agent.tester;

import dev.retake.agent.phone.MessageFraming;
import dev.retake.agent.util.Bytes;
import dev.retake.port.Json;
import dev.retake.port.Message;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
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
        if (isSnapshot(reader.json)) {
          JSONObject screen = new JSONObject(Bytes.text(reader.readBlob()));
          removeFromScreen(screen);
          byte[] rest = screen.toString().getBytes(StandardCharsets.UTF_8);
          MessageFraming.write(out, new Message(reader.json, rest));
        } else {
          boolean beganWithData = removeFrom(reader) > 0 && isBeginning(reader.json);
          reader.copyTo(out);
          if (beganWithData) {
            MessageFraming.write(out, notice(reader.json.getJSONObject("clock").getLong("uptime")));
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
    if (isBeginning(reader.json)) {
      int size = reader.blobLength();
      reader.skipBlob();
      return size > EMPTY_ZIP_BYTES ? size : 0;
    }
    JSONObject holder = reader.json.has("entry") ? reader.json.optJSONObject("entry") : reader.json;
    JSONObject screen = holder.optJSONObject("screen");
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

  private static boolean isBeginning(JSONObject message) {
    return message.optString("event").equals("begin");
  }

  private static boolean isSnapshot(JSONObject message) {
    return message.optString("kind").equals("snapshot");
  }

  /**
   * Returns the notice that the data was left out. Without it, a replay that lacks the data would
   * seem to be the app's fault.
   */
  private static Message notice(long uptime) {
    JSONObject event = Json.of("event", "stream", "at", uptime, "stream", "process");
    Json.put(event, "kind", "notice");
    Json.put(event, "key", NOTICE);
    return new Message(event);
  }
}
