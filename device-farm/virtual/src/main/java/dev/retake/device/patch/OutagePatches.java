package dev.retake.device.patch;

import android.content.Intent;
import android.net.ConnectivityManager;
import android.net.Network;
import android.net.Uri;
import android.os.Handler;
import android.os.Looper;
import dev.retake.device.host.Outages;
import dev.retake.device.protocol.OutageState;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import dev.retake.device.system.SystemServer;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.robolectric.shadows.ShadowConnectivityManager;
import org.robolectric.shadows.ShadowNetwork;

/**
 * Shows the app a lost network or unmounted shared storage, as Android reports them.
 *
 * <p>Android: {@code ConnectivityManager#getActiveNetwork} in
 * packages/modules/Connectivity/framework/src/android/net/ConnectivityManager.java; {@code
 * ContextImpl#getExternalFilesDirs} in frameworks/base/core/java/android/app/ContextImpl.java.
 */
@SuppressWarnings("deprecation") // Apps still listen for the broadcast.
public final class OutagePatches {
  private OutagePatches() {}

  /** Changes the outages, and tells the app as Android would. */
  public static void change(OutageState outages) {
    boolean changesNetwork = Outages.isNetworkLost() != outages.network();
    boolean changesStorage = Outages.isStorageLost() != outages.storage();
    Outages.set(outages);
    SystemServer system = SystemServer.running();
    if (changesNetwork) {
      Intent change = new Intent(ConnectivityManager.CONNECTIVITY_ACTION);
      system.broadcasts.sendFromSystem(
          change.putExtra(ConnectivityManager.EXTRA_NO_CONNECTIVITY, Outages.isNetworkLost()));
      new Handler(Looper.getMainLooper()).post(OutagePatches::callBack);
    }
    if (changesStorage) {
      Uri volume = Uri.fromFile(system.settings.sharedStorage().toFile());
      system.broadcasts.sendFromSystem(
          new Intent(
              Outages.isStorageLost() ? Intent.ACTION_MEDIA_UNMOUNTED : Intent.ACTION_MEDIA_MOUNTED,
              volume));
    }
  }

  private static void callBack() {
    Map<?, ?> callbacks =
        HiddenApi.get(ShadowConnectivityManager.class, "networkCallbacks", Map.class);
    Network mobile = ShadowNetwork.newInstance(ConnectivityManager.TYPE_MOBILE);
    for (Object one : List.copyOf(callbacks.keySet())) {
      if (Outages.isNetworkLost()) {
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
    return Outages.isNetworkLost() ? null : ask.call();
  }

  @Replaces({
    "android.app.ContextImpl#getExternalFilesDirs",
    "android.app.ContextImpl#getExternalCacheDirs"
  })
  static Object whileMounted(Original ask) throws Throwable {
    return Outages.isStorageLost() ? new File[1] : ask.call();
  }
}
