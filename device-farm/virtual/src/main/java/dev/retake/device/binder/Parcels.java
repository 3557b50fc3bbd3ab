package dev.retake.device.binder;

import android.os.Parcel;
import android.os.Parcelable;
import java.util.Base64;

/**
 * Copies and serializes parcelables. A binder call flattens its arguments on a phone, so the system
 * must share no object with the app here either.
 */
public final class Parcels {
  private Parcels() {}

  public static <T extends Parcelable> T copy(T value, Parcelable.Creator<T> creator) {
    Parcel parcel = Parcel.obtain();
    try {
      parcel.writeTypedObject(value, 0);
      parcel.setDataPosition(0);
      return parcel.readTypedObject(creator);
    } finally {
      parcel.recycle();
    }
  }

  public static String toText(Parcelable value) {
    Parcel parcel = Parcel.obtain();
    parcel.writeTypedObject(value, 0);
    return Base64.getEncoder().encodeToString(parcel.marshall());
  }

  public static <T> T fromText(String text, Parcelable.Creator<T> creator) {
    byte[] bytes = Base64.getDecoder().decode(text);
    Parcel parcel = Parcel.obtain();
    parcel.unmarshall(bytes, 0, bytes.length);
    parcel.setDataPosition(0);
    return parcel.readTypedObject(creator);
  }
}
