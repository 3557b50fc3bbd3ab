package dev.retake.agent.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Converts the lists and the enums in messages. */
public final class JsonValues {
  private JsonValues() {}

  /** Returns the strings of an array, which may be null. */
  public static List<String> strings(JSONArray array) {
    List<String> strings = new ArrayList<>();
    for (int i = 0; array != null && i < array.length(); i++) {
      strings.add(array.optString(i));
    }
    return strings;
  }

  /** Returns the objects of an array, which may be null. */
  static List<JSONObject> objects(JSONArray array) throws JSONException {
    List<JSONObject> objects = new ArrayList<>();
    for (int i = 0; array != null && i < array.length(); i++) {
      objects.add(array.getJSONObject(i));
    }
    return objects;
  }

  static JSONArray array(int[] numbers) {
    JSONArray array = new JSONArray();
    for (int number : numbers) {
      array.put(number);
    }
    return array;
  }

  /** Returns the name that a constant has in a message. */
  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Returns the constant that a field names. */
  static <E extends Enum<E>> E constant(JSONObject json, String key, E[] constants)
      throws JSONException {
    String name = json.getString(key);
    for (E constant : constants) {
      if (name(constant).equals(name)) {
        return constant;
      }
    }
    throw new JSONException("unknown " + key + " " + name);
  }
}
