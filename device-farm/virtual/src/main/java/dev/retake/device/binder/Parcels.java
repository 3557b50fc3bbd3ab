package dev.retake.device.binder;

import android.os.Parcel;
import android.os.Parcelable;
import java.util.Base64;

/** What crosses to the system is flattened on the way, so the app shares no object with it. */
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
