package dev.retake.device.patch;

import android.content.Intent;
import android.net.ConnectivityManager;
import android.net.Network;
import android.net.Uri;
import android.os.Handler;
import android.os.Looper;
import dev.retake.device.link.Hidden;
import dev.retake.device.link.Original;
import dev.retake.device.link.Replaces;
import dev.retake.device.system.SystemServer;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.json.JSONObject;
import org.robolectric.shadows.ShadowConnectivityManager;
import org.robolectric.shadows.ShadowNetwork;

/** A lost network, and shared storage that has been taken out. */
@SuppressWarnings("deprecation") // Apps still listen for the broadcast.
public final class Outages {
  private static volatile boolean network;
  private static volatile boolean storage;

  private Outages() {}

  public static boolean isNetworkLost() {
    return network;
  }

  static boolean isStorageLost() {
    return storage;
  }

  public static void set(JSONObject outages) {
    network = outages.optBoolean("network");
    storage = outages.optBoolean("storage");
  }

  /** Tells the app too. */
  public static void change(JSONObject outages) {
    boolean changesNetwork = network != outages.optBoolean("network");
    boolean changesStorage = storage != outages.optBoolean("storage");
    set(outages);
    SystemServer system = SystemServer.running();
    if (changesNetwork) {
      Intent change = new Intent(ConnectivityManager.CONNECTIVITY_ACTION);
      system.broadcasts.announce(
          change.putExtra(ConnectivityManager.EXTRA_NO_CONNECTIVITY, network));
      new Handler(Looper.getMainLooper()).post(Outages::callBack);
    }
    if (changesStorage) {
      Uri volume = Uri.fromFile(system.settings.sharedStorage().toFile());
      system.broadcasts.announce(
          new Intent(
              storage ? Intent.ACTION_MEDIA_UNMOUNTED : Intent.ACTION_MEDIA_MOUNTED, volume));
    }
  }

  private static void callBack() {
    Map<?, ?> callbacks =
        Hidden.get(ShadowConnectivityManager.class, "networkCallbacks", Map.class);
    Network mobile = ShadowNetwork.newInstance(ConnectivityManager.TYPE_MOBILE);
    for (Object one : List.copyOf(callbacks.keySet())) {
      if (network) {
        ((ConnectivityManager.NetworkCallback) one).onLost(mobile);
      } else {
        ((ConnectivityManager.NetworkCallback) one).onAvailable(mobile);
      }
    }
  }

  @Replaces({
    "android.net.ConnectivityManager#getActiveNetwork",
    "android.net.ConnectivityManager#getActiveNetworkInfo",
    "android.net.ConnectivityManager#getNetworkCapabilities"
  })
  static Object whileConnected(Original ask) throws Throwable {
    return network ? null : ask.call();
  }

  @Replaces({
    "android.app.ContextImpl#getExternalFilesDirs",
    "android.app.ContextImpl#getExternalCacheDirs"
  })
  static Object whileMounted(Original ask) throws Throwable {
    return storage ? new File[1] : ask.call();
  }
}
