package dev.retake.agent.screen;

import android.app.Application;
import android.content.SharedPreferences;
import dev.retake.agent.util.Reflection;
import dev.retake.port.Json;
import java.io.File;
import java.util.Map;
import java.util.TreeMap;
import org.json.JSONObject;

/**
 * Reads the shared preferences that the app has opened, and opens no others.
 *
 * <p>Android lists them only in a private cache. See {@code
 * ContextImpl#getSharedPreferencesCacheLocked} in
 * frameworks/base/core/java/android/app/ContextImpl.java.
 */
final class OpenPreferences {
  /** The most preferences in a snapshot, since some apps use them as a database. */
  private static final int MAX_KEYS = 500;

  /** The most characters in a value. Anything longer is no setting that a person chose. */
  private static final int MAX_VALUE_CHARS = 24;

  private OpenPreferences() {}

  /** Returns the values by "file/key", or null when there are none or Android does not tell. */
  static JSONObject read(Application app) {
    JSONObject all = new JSONObject();
    for (Map.Entry<Object, Object> file : opened(app).entrySet()) {
      String name = new File(file.getKey().toString()).getName().replaceFirst("\\.xml$", "");
      for (Map.Entry<String, ?> entry : ((SharedPreferences) file.getValue()).getAll().entrySet()) {
        if (all.length() < MAX_KEYS && isSetting(entry.getValue())) {
          Json.put(all, name + "/" + entry.getKey(), entry.getValue().toString());
        }
      }
    }
    return all.length() == 0 ? null : all;
  }

  static void flush(Application app) {
    for (Object file : opened(app).values()) {
      ((SharedPreferences) file).edit().commit();
    }
  }

  private static Map<Object, Object> opened(Application app) {
    Object base = app.getBaseContext();
    Map<Object, Object> files = new TreeMap<>();
    // Android guards its cache with this lock.
    synchronized (base.getClass()) {
      Object byPackage = Reflection.read(base, "sSharedPrefsCache");
      Object own =
          byPackage instanceof Map ? ((Map<?, ?>) byPackage).get(app.getPackageName()) : null;
      if (own instanceof Map) {
        files.putAll((Map<?, ?>) own);
      }
    }
    return files;
  }

  private static boolean isSetting(Object value) {
    return value != null && value.toString().length() <= MAX_VALUE_CHARS;
  }
}
