package dev.retake.device.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.retake.agent.protocol.JsonValues;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FeatureTest {
  @Test
  void theConstantsAreTheRegistrysEntries() throws Exception {
    List<String> codes = new ArrayList<>();
    for (int i = 0; i < Feature.registry().length(); i++) {
      codes.add(Feature.registry().getJSONObject(i).getString("code"));
    }
    assertEquals(codes, Stream.of(Feature.values()).map(JsonValues::name).toList());
    assertEquals("a WebView", Feature.WEB_VIEW.words());
  }

  @Test
  void theDeviceReportsExactlyTheFeaturesThatAreNotSupported() throws Exception {
    StringBuilder sources = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        sources.append(Files.readString(file));
      }
    }
    for (Feature feature : Feature.values()) {
      boolean isSupported =
          Feature.registry().getJSONObject(feature.ordinal()).getBoolean("supported");
      assertEquals(!isSupported, sources.indexOf("Feature." + feature) >= 0, feature.name());
      if (sources.indexOf("Feature." + feature + ".reason()") >= 0) {
        assertFalse(feature.reason().isEmpty());
      }
    }
  }
}
