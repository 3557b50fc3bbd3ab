package dev.retake.device.control;

import android.app.UiAutomation;
import android.graphics.Bitmap;
import android.net.Credentials;
import android.net.LocalSocketAddress;
import android.view.InputEvent;
import dev.retake.device.host.HostLink;
import dev.retake.device.protocol.SystemEvent;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import dev.retake.device.window.BandedPixels;

/**
 * Imitates a phone for the agent, on a device that is booted "bare", with no port. The agent then
 * makes its own from a local socket and the shell's automation, which these patches supply.
 *
 * <p>Android: {@code LocalSocketImpl} in
 * frameworks/base/core/java/android/net/LocalSocketImpl.java; {@code UiAutomation#injectInputEvent}
 * in frameworks/base/core/java/android/app/UiAutomation.java.
 */
public final class BareDevicePatches {
  private static final int SHELL_UID = 2000;

  /** This is the port that the agent was not given, or null unless the device is bare. */
  private static volatile VirtualPort port;

  private BareDevicePatches() {}

  public static void begin(VirtualPort withheld) {
    port = withheld;
  }

  @Replaces({
    "android.net.LocalSocketImpl#create",
    "android.net.LocalSocketImpl#listen",
    "android.net.LocalSocketImpl#accept",
    "android.net.LocalSocketImpl#close"
  })
  static void skip(Original original) throws Throwable {
    if (port == null) {
      original.call();
    }
  }

  @Replaces("android.net.LocalSocketImpl#bind")
  static void bind(LocalSocketAddress address, Original original) throws Throwable {
    if (port == null) {
      original.call();
    } else {
      HostLink.announce(new SystemEvent.Listening(address.getName()));
    }
  }

  @Replaces("android.net.LocalSocketImpl#getPeerCredentials")
  static Object peer(Original original) throws Throwable {
    return port == null ? original.call() : new Credentials(1, SHELL_UID, SHELL_UID);
  }

  @Replaces("android.net.LocalSocketImpl#getInputStream")
  static Object input(Original original) throws Throwable {
    return port == null ? original.call() : HostLink.socketInput();
  }

  @Replaces("android.net.LocalSocketImpl#getOutputStream")
  static Object output(Original original) throws Throwable {
    return port == null ? original.call() : HostLink.socketOutput();
  }

  @Replaces("android.app.Instrumentation#getUiAutomation")
  static UiAutomation automation() {
    return port == null ? null : HiddenApi.make(UiAutomation.class);
  }

  @Replaces("android.app.UiAutomation#injectInputEvent")
  static boolean inject(InputEvent event) {
    port.inject(null, event);
    return true;
  }

  @Replaces("android.app.UiAutomation#takeScreenshot")
  static Bitmap screenshot() {
    BandedPixels frame = port.draw(1).pixels();
    return Bitmap.createBitmap(
        frame.toArgb(), frame.width(), frame.height(), Bitmap.Config.ARGB_8888);
  }
}
