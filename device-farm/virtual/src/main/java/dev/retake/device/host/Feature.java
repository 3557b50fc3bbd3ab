package dev.retake.device.host;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.json.JSONArray;
import org.json.JSONException;

/**
 * Names the entries of {@code features.json}, the registry of what an app may need and this device
 * may lack, in its order. The host forecasts from the same file, so both use the same words.
 */
public enum Feature {
  NATIVE_CODE,
  WEB_VIEW,
  OPEN_GL,
  VIDEO,
  TEXTURE_VIEW,
  LOADED_CODE,
  PLAY_SERVICES;

  /**
   * This is null until it is needed. An initializer would not do, since a process can end in the
   * middle of one, which breaks the class for the rest of the JVM's life.
   */
  private static volatile JSONArray registry;

  /** Returns what the feature is called within a sentence, such as "a WebView". */
  public String words() {
    return text("words");
  }

  /**
   * Returns why a run ends at a call that needs the feature. Only some features have such calls.
   */
  public String reason() {
    return text("reason");
  }

  static JSONArray registry() throws IOException, JSONException {
    if (registry == null) {
      try (InputStream file = Feature.class.getResourceAsStream("features.json")) {
        registry = new JSONArray(new String(file.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
    return registry;
  }

  private String text(String field) {
    try {
      return registry().getJSONObject(ordinal()).getString(field);
    } catch (IOException | JSONException unreadable) {
      throw new IllegalStateException("features.json has no " + field + " for " + this, unreadable);
    }
  }
}
