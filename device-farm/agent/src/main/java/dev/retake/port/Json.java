package dev.retake.port;

import android.graphics.Rect;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Builds JSON objects without checked exceptions. Null values are left out. */
public final class Json {
  private Json() {}

  public static JSONObject of(Object... keysAndValues) {
    JSONObject json = new JSONObject();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      put(json, (String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return json;
  }

  /** Sets a field. A rectangle becomes its four edges. */
  public static void put(JSONObject json, String key, Object value) {
    try {
      json.put(key, value instanceof Rect ? edges((Rect) value) : value);
    } catch (JSONException notFinite) {
      throw new IllegalArgumentException(key + " is " + value, notFinite);
    }
  }

  /** Sets a flag, or leaves it out when it is false. */
  public static void flag(JSONObject json, String key, boolean value) {
    if (value) {
      put(json, key, true);
    }
  }

  /**
   * Returns a string field, or null when it is absent or null, where {@code optString} would make
   * up a string.
   */
  public static String string(JSONObject json, String key) {
    return json.isNull(key) ? null : json.optString(key);
  }

  public static JSONArray edges(Rect rect) {
    return new JSONArray().put(rect.left).put(rect.top).put(rect.right).put(rect.bottom);
  }
}
