package android.net.sip;

import android.content.Context;

/** Phones have this class, and the virtual device's framework does not. */
public class SipManager {
  public static boolean isApiSupported(Context context) {
    return false;
  }
}
