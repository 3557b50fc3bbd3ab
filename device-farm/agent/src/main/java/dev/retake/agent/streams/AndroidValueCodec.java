package dev.retake.agent.streams;

import android.content.ClipData;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.location.Location;
import android.net.ConnectivityManager;
import android.net.NetworkCapabilities;
import android.net.Uri;
import android.os.Bundle;
import android.os.Parcelable;
import android.os.SystemClock;
import dev.retake.agent.util.Bytes;
import dev.retake.agent.util.Reflection;
import dev.retake.port.Json;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONObject;

/**
 * The part of {@link ValueCodec} for Android's own types.
 *
 * <p>An app cannot make a {@code NetworkInfo} or a {@code Network} on every release, so their
 * hidden constructors are called by reflection.
 */
@SuppressWarnings(
    "deprecation") // Apps still use NetworkInfo, and a Bundle has no other untyped getter.
final class AndroidValueCodec {
  private AndroidValueCodec() {}

  static JSONArray encode(Object value) {
    if (value instanceof Bundle) {
      JSONObject entries = new JSONObject();
      for (String key : ((Bundle) value).keySet()) {
        Json.put(entries, key, ValueCodec.encode(((Bundle) value).get(key)));
      }
      return ValueCodec.typed("Bundle", entries);
    } else if (value instanceof Intent) {
      return ValueCodec.typed("Intent", fieldsOf((Intent) value));
    } else if (value instanceof Location) {
      return ValueCodec.typed("Location", fieldsOf((Location) value));
    } else if (value instanceof Bitmap) {
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      ((Bitmap) value).compress(Bitmap.CompressFormat.PNG, 100, png);
      return ValueCodec.typed("Bitmap", Bytes.encode(png.toByteArray()));
    } else if (value instanceof android.net.NetworkInfo
        || value instanceof NetworkCapabilities
        || value instanceof android.net.Network) {
      // What these tell is asked through hooks of its own.
      return ValueCodec.typed(value.getClass().getSimpleName(), "");
    }
    return null;
  }

  static Object decode(JSONArray typed) {
    switch (typed.optString(0)) {
      case "Bundle":
        return bundle(typed.optJSONObject(1));
      case "Intent":
        return intent(typed.optJSONObject(1));
      case "Location":
        return location(typed.optJSONObject(1));
      case "Bitmap":
        byte[] png = Bytes.decode(typed.optString(1));
        return BitmapFactory.decodeByteArray(png, 0, png.length);
      case "NetworkInfo":
        Object info =
            Reflection.construct(
                android.net.NetworkInfo.class, ConnectivityManager.TYPE_WIFI, 0, "WIFI", "");
        // The virtual device's has a constructor of its own.
        return info == null ? Reflection.construct(android.net.NetworkInfo.class) : info;
      case "NetworkCapabilities":
        return new NetworkCapabilities((NetworkCapabilities) null);
      case "Network":
        return Reflection.construct(android.net.Network.class, 100);
      default:
        return null;
    }
  }

  private static Bundle bundle(JSONObject entries) {
    Bundle bundle = new Bundle();
    for (Iterator<String> keys = entries.keys(); keys.hasNext(); ) {
      String key = keys.next();
      Object value = ValueCodec.decode(entries.opt(key));
      // A Bundle keeps the object, whichever method put it there.
      if (value instanceof Parcelable) {
        bundle.putParcelable(key, (Parcelable) value);
      } else {
        bundle.putSerializable(key, (Serializable) value);
      }
    }
    return bundle;
  }

  private static JSONObject fieldsOf(Intent intent) {
    List<Uri> clip = new ArrayList<>();
    for (int i = 0; intent.getClipData() != null && i < intent.getClipData().getItemCount(); i++) {
      clip.add(intent.getClipData().getItemAt(i).getUri());
    }
    List<String> categories = new ArrayList<>();
    if (intent.getCategories() != null) {
      categories.addAll(intent.getCategories());
    }
    JSONObject fields =
        Json.of(
            "action", intent.getAction(), "data", intent.getDataString(), "type", intent.getType());
    Json.put(fields, "flags", intent.getFlags());
    Json.put(fields, "categories", ValueCodec.encode(categories));
    Json.put(fields, "clip", ValueCodec.encode(clip));
    Json.put(fields, "extras", ValueCodec.encode(intent.getExtras()));
    return fields;
  }

  private static Intent intent(JSONObject fields) {
    Intent intent = new Intent(Json.string(fields, "action")).setFlags(fields.optInt("flags"));
    intent.setDataAndType(
        fields.has("data") ? Uri.parse(fields.optString("data")) : null,
        Json.string(fields, "type"));
    for (Object category : (List<?>) ValueCodec.decode(fields.opt("categories"))) {
      intent.addCategory((String) category);
    }
    for (Object uri : (List<?>) ValueCodec.decode(fields.opt("clip"))) {
      if (intent.getClipData() == null) {
        intent.setClipData(ClipData.newRawUri("", (Uri) uri));
      } else {
        intent.getClipData().addItem(new ClipData.Item((Uri) uri));
      }
    }
    return intent.replaceExtras((Bundle) ValueCodec.decode(fields.opt("extras")));
  }

  private static JSONObject fieldsOf(Location fix) {
    JSONObject fields =
        Json.of(
            "provider",
            fix.getProvider(),
            "latitude",
            fix.getLatitude(),
            "longitude",
            fix.getLongitude());
    Json.put(fields, "time", fix.getTime());
    Json.put(fields, "age", SystemClock.elapsedRealtimeNanos() - fix.getElapsedRealtimeNanos());
    Json.put(fields, "altitude", fix.hasAltitude() ? fix.getAltitude() : null);
    Json.put(fields, "accuracy", fix.hasAccuracy() ? fix.getAccuracy() : null);
    Json.put(fields, "speed", fix.hasSpeed() ? fix.getSpeed() : null);
    Json.put(fields, "bearing", fix.hasBearing() ? fix.getBearing() : null);
    Json.put(fields, "extras", ValueCodec.encode(fix.getExtras()));
    return fields;
  }

  private static Location location(JSONObject fields) {
    Location fix = new Location(Json.string(fields, "provider"));
    fix.setLatitude(fields.optDouble("latitude"));
    fix.setLongitude(fields.optDouble("longitude"));
    fix.setTime(fields.optLong("time"));
    fix.setElapsedRealtimeNanos(
        Math.max(1, SystemClock.elapsedRealtimeNanos() - fields.optLong("age")));
    if (fields.has("altitude")) {
      fix.setAltitude(fields.optDouble("altitude"));
    }
    if (fields.has("accuracy")) {
      fix.setAccuracy((float) fields.optDouble("accuracy"));
    }
    if (fields.has("speed")) {
      fix.setSpeed((float) fields.optDouble("speed"));
    }
    if (fields.has("bearing")) {
      fix.setBearing((float) fields.optDouble("bearing"));
    }
    fix.setExtras((Bundle) ValueCodec.decode(fields.opt("extras")));
    return fix;
  }
}
