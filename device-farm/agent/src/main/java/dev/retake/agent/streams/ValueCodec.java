package dev.retake.agent.streams;

import android.net.Uri;
import dev.retake.agent.util.Bytes;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.json.JSONArray;

/**
 * Turns values into JSON for a recording and back, each as a type's name and its content. Parcels
 * are not used, since their bytes differ between releases of Android.
 */
public final class ValueCodec {
  private static final Class<?>[] ELEMENTS = {
    boolean.class, int.class, long.class, float.class, double.class, String.class, Uri.class
  };

  private ValueCodec() {}

  /** Encodes a value. Returns null for null, and for a type that is not known. */
  public static JSONArray encode(Object value) {
    if (value instanceof Boolean || value instanceof Number || value instanceof UUID) {
      return typed(value.getClass().getSimpleName(), value.toString());
    } else if (value instanceof CharSequence) {
      return typed("String", value.toString());
    } else if (value instanceof Enum) {
      return typed("Enum", ((Enum<?>) value).name())
          .put(((Enum<?>) value).getDeclaringClass().getName());
    } else if (value instanceof Uri) {
      return typed("Uri", value.toString());
    } else if (value instanceof byte[]) {
      return typed("bytes", Bytes.encode((byte[]) value));
    } else if (value instanceof List) {
      return typed("List", elements(((List<?>) value).toArray()));
    } else if (value != null
        && Arrays.asList(ELEMENTS).contains(value.getClass().getComponentType())) {
      return typed("array", elements(value))
          .put(value.getClass().getComponentType().getSimpleName());
    }
    return AndroidValueCodec.encode(value);
  }

  public static Object decode(Object encoded) {
    if (!(encoded instanceof JSONArray)) {
      return null;
    }
    JSONArray typed = (JSONArray) encoded;
    String text = typed.opt(1) instanceof String ? typed.optString(1) : null;
    switch (typed.optString(0)) {
      case "Boolean":
        return Boolean.valueOf(text);
      case "Byte":
        return Byte.valueOf(text);
      case "Short":
        return Short.valueOf(text);
      case "Integer":
        return Integer.valueOf(text);
      case "Long":
        return Long.valueOf(text);
      case "Float":
        return Float.valueOf(text);
      case "Double":
        return Double.valueOf(text);
      case "UUID":
        return UUID.fromString(text);
      case "String":
        return text;
      case "Enum":
        return constant(typed.optString(2), text);
      case "Uri":
        return Uri.parse(text);
      case "bytes":
        return Bytes.decode(text);
      case "List":
        return new ArrayList<>(
            Arrays.asList((Object[]) array(Object.class, typed.optJSONArray(1))));
      case "array":
        return array(element(typed.optString(2)), typed.optJSONArray(1));
      default:
        return AndroidValueCodec.decode(typed);
    }
  }

  static JSONArray typed(String type, Object content) {
    return new JSONArray().put(type).put(content);
  }

  private static JSONArray elements(Object array) {
    JSONArray elements = new JSONArray();
    for (int i = 0; i < Array.getLength(array); i++) {
      elements.put(encode(Array.get(array, i)));
    }
    return elements;
  }

  private static Object array(Class<?> element, JSONArray elements) {
    Object array = Array.newInstance(element, elements.length());
    for (int i = 0; i < elements.length(); i++) {
      Array.set(array, i, decode(elements.opt(i)));
    }
    return array;
  }

  private static Class<?> element(String name) {
    for (Class<?> element : ELEMENTS) {
      if (element.getSimpleName().equals(name)) {
        return element;
      }
    }
    return Object.class;
  }

  private static Object constant(String type, String name) {
    try {
      return Class.forName(type).getField(name).get(null);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
