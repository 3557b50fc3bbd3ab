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

/**
 * Adapts Android's native resource code to running in a JVM.
 *
 * <p>Android: {@code AssetManager} in
 * frameworks/base/core/java/android/content/res/AssetManager.java.
 */
final class ResourcePatches {
  private static ByteBuffer scratch = ByteBuffer.allocateDirect(0);

  private ResourcePatches() {}

  /**
   * Resolves styled attributes through a direct buffer. The native code writes to the addresses of
   * two arrays, but a JVM's arrays move.
   *
   * <p>Android: {@code AssetManager#applyStyle} in
   * frameworks/base/core/java/android/content/res/AssetManager.java.
   */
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

  /**
   * Returns true: no APK changes under a running app, and the native check never returns on a host.
   *
   * <p>Android: {@code ApkAssets#isUpToDate} in
   * frameworks/base/core/java/android/content/res/ApkAssets.java.
   */
  @Replaces(value = "android.content.res.ApkAssets#isUpToDate", since = 35)
  static boolean isUpToDate() {
    return true;
  }

  /**
   * Leaves text unstyled while the manifest is read, since styling needs an application.
   *
   * <p>Android: {@code StringBlock#applyStyles} in
   * frameworks/base/core/java/android/content/res/StringBlock.java.
   */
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

  /**
   * Copies an asset to a file, since the native code cannot make a descriptor for a part of the
   * APK.
   */
  private static AssetFileDescriptor copy(InputStream content) throws IOException {
    File file = File.createTempFile("asset", null);
    try (content) {
      long length = Files.copy(content, file.toPath(), StandardCopyOption.REPLACE_EXISTING);
      return new AssetFileDescriptor(
          ParcelFileDescriptor.open(file, ParcelFileDescriptor.MODE_READ_ONLY), 0, length);
    }
  }
}
