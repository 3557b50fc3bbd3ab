package dev.retake.agent.tester;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.retake.agent.protocol.MessageFraming;
import dev.retake.port.Json;
import dev.retake.port.Message;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.json.JSONObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedDataFilterTest {
  private static final String PRIVATE = "an account that the tester keeps private";

  @TempDir Path folder;

  @Test
  void aCopyHasNoneOfTheSavedDataAndSaysSo() throws Exception {
    File copy = folder.resolve("copy").toFile();
    SavedDataFilter.leaveOut(write(recording()), copy);
    String text = Files.readString(copy.toPath(), ISO_8859_1);
    assertFalse(text.contains(PRIVATE), text);
    assertEquals(2, text.split("\"width\":360", -1).length - 1, text);
    assertTrue(text.contains("the tester left out"), text);
    assertEquals(0, new RecordingSummary(copy).savedData);
  }

  @Test
  void aFileThatWasCutOffGivesItsWholeMessages() throws Exception {
    byte[] whole = recording();
    List<Integer> counts = new ArrayList<>();
    for (int length = 0; length <= whole.length; length++) {
      int count = 0;
      try (RecordingFileReader reader =
          new RecordingFileReader(write(Arrays.copyOf(whole, length)))) {
        while (reader.next()) {
          count++;
        }
      }
      counts.add(count);
    }
    assertEquals(List.of(0, 1, 2, 3), counts.stream().distinct().toList());
    assertEquals(whole.length, counts.indexOf(3));
  }

  private static byte[] recording() throws IOException {
    JSONObject screen =
        Json.of(
            "width",
            360,
            "preferences",
            Json.of("user", PRIVATE),
            "watched",
            Json.of("file:a", PRIVATE));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    MessageFraming.write(
        out,
        new Message(
            Json.of("event", "begin", "clock", Json.of("uptime", 1)), PRIVATE.getBytes(UTF_8)));
    MessageFraming.write(
        out, new Message(Json.of("event", "journal", "entry", Json.of("screen", screen))));
    MessageFraming.write(
        out,
        new Message(
            Json.of("event", "stream", "kind", "snapshot"), screen.toString().getBytes(UTF_8)));
    return bytes.toByteArray();
  }

  private File write(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("recording"), bytes).toFile();
  }
}
