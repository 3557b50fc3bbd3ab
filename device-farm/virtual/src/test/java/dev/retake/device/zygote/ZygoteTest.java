package dev.retake.device.zygote;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.retake.device.binder.BinderDispatcher;
import dev.retake.device.host.HostLink;
import dev.retake.device.process.ProcessExit;
import dev.retake.device.reflect.HiddenApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZygoteTest {
  private static final class Feature {
    static final List<String> NAMES = new ArrayList<>(List.of("first"));
    static long count = 1;
  }

  @Test
  void hooksRunInOrderUntilOneSaysThatTheJvmIsSpent() {
    List<String> ran = new ArrayList<>();
    for (String name : List.of("clean", "spent", "late")) {
      Zygote.addResetHook(
          () -> {
            ran.add(name);
            return name.equals("spent") ? "a library is loaded" : null;
          });
    }
    assertEquals("a library is loaded", Zygote.runResetHooks());
    assertEquals(List.of("clean", "spent"), ran);
  }

  @Test
  void aSnapshotRestoresFieldsAndTheObjectsThatTheyReach() {
    long before = Feature.count;
    HeapSnapshot snapshot = new HeapSnapshot();
    snapshot.add(Feature.class);
    Feature.count = -1;
    Feature.NAMES.addFirst("second");
    assertNull(snapshot.restore());
    assertEquals(before, Feature.count);
    assertEquals(List.of("first"), Feature.NAMES);
  }

  @Test
  void aProcesssStateIsRestoredAndThePlumbingIsNot() {
    assertTrue(SnapshotScope.hasProcessState(ProcessExit.class));
    assertTrue(SnapshotScope.hasProcessState(BinderDispatcher.class));
    assertFalse(SnapshotScope.hasProcessState(HostLink.class));
    assertFalse(SnapshotScope.hasProcessState(HiddenApi.class));
  }

  @Test
  void whatIsWrittenAfterTheKillIsUndone(@TempDir Path root) throws IOException {
    Path data = Files.createDirectory(root.resolve("data"));
    Path storage = Files.createDirectory(root.resolve("storage"));
    Files.writeString(data.resolve("notes"), "before");
    FileSnapshot files = new FileSnapshot(root);
    Files.writeString(data.resolve("notes"), "after");
    Files.writeString(storage.resolve("new"), "after");
    files.restore();
    assertEquals("before", Files.readString(data.resolve("notes")));
    assertFalse(Files.exists(storage.resolve("new")));
  }
}
