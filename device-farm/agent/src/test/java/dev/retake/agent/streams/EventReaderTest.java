package dev.retake.agent.streams;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.retake.agent.testing.FakeHost;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventReaderTest {
  @TempDir Path folder;

  @Test
  void eventsOfAnySizeAreReadFromTheFirstStepOn() throws IOException {
    FakeHost host = new FakeHost(folder);
    Random random = new Random(1);
    List<byte[]> blobs = new ArrayList<>();
    for (int step = 0; step < 200; step++) {
      byte[] blob = new byte[random.nextInt(step % 10 == 0 ? 50_000 : 100)];
      random.nextBytes(blob);
      blobs.add(blob);
      host.append("events", step, "clé " + step, null, blob);
    }
    EventReader reader = new EventReader(folder.resolve("events").toFile(), 50);
    for (int step = 50; step < blobs.size(); step++) {
      assertEquals("clé " + step, reader.peek().key);
      assertArrayEquals(blobs.get(step), reader.next().bytes());
    }
    assertNull(reader.next());
  }

  @Test
  void anAbsentFileHasNoEvents() {
    assertNull(new EventReader(folder.resolve("absent").toFile(), 0).peek());
  }
}
