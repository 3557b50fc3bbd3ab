package dev.retake.device.patch;

import android.app.ActivityThread;
import android.content.res.AssetFileDescriptor;
import android.content.res.AssetManager;
import android.content.res.XmlResourceParser;
import android.os.ParcelFileDescriptor;
import dalvik.system.VMRuntime;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowVMRuntime;

/** What Android's native resource code needs in order to run in a JVM. */
final class ResourcePatches {
  private static ByteBuffer scratch = ByteBuffer.allocateDirect(0);

  private ResourcePatches() {}

  /** The native code writes to the addresses of two arrays, but a JVM's arrays move. */
  @Replaces(value = "android.content.res.AssetManager#applyStyle", since = 35)
  static synchronized void applyStyle(
      AssetManager assets,
      long theme,
      int defaultAttribute,
      int defaultStyle,
      XmlResourceParser parser,
      int[] attributes,
      long valuesHandle,
      long indicesHandle) {
    ShadowVMRuntime runtime = Shadow.extract(VMRuntime.getRuntime());
    int[] values = (int[]) HiddenApi.call(runtime, "getObjectForAddress", valuesHandle);
    int[] indices = (int[]) HiddenApi.call(runtime, "getObjectForAddress", indicesHandle);
    int bytes = (values.length + indices.length) * Integer.BYTES;
    if (scratch.capacity() < bytes) {
      scratch = ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }
    long address = HiddenApi.get(scratch, "address", Long.class);
    HiddenApi.call(
        AssetManager.class,
        "nativeApplyStyle",
        HiddenApi.get(assets, "mObject", Long.class),
        theme,
        defaultAttribute,
        defaultStyle,
        parser == null ? 0L : HiddenApi.get(parser, "mParseState", Long.class),
        attributes,
        address,
        address + (long) values.length * Integer.BYTES);
    scratch.asIntBuffer().get(values).get(indices);
  }

  /** No APK changes under a running app, and the native check never returns on a host. */
  @Replaces(value = "android.content.res.ApkAssets#isUpToDate", since = 35)
  static boolean isUpToDate() {
    return true;
  }

  /** Styling needs an application, and there is none yet while the manifest is read. */
  @Replaces(value = "android.content.res.StringBlock#applyStyles", since = 35)
  static Object applyStyles(String text, Original style) throws Throwable {
    return ActivityThread.currentApplication() == null ? text : style.call();
  }

  @Replaces(value = "android.content.res.AssetManager#openFd", since = 35)
  static AssetFileDescriptor openAsset(AssetManager assets, String name) throws IOException {
    return copy(assets.open(name));
  }

  @Replaces(value = "android.content.res.AssetManager#openNonAssetFd", since = 35)
  static AssetFileDescriptor openResource(AssetManager assets, int cookie, String name)
      throws IOException {
    return copy(assets.openNonAsset(cookie, name));
  }

  /** The native code cannot make a descriptor for a part of the APK. */
  private static AssetFileDescriptor copy(InputStream content) throws IOException {
    File file = File.createTempFile("asset", null);
    try (content) {
      long length = Files.copy(content, file.toPath(), StandardCopyOption.REPLACE_EXISTING);
      return new AssetFileDescriptor(
          ParcelFileDescriptor.open(file, ParcelFileDescriptor.MODE_READ_ONLY), 0, length);
    }
  }
}
