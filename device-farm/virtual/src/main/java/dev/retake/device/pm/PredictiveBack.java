package dev.retake.device.pm;

import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageParser;
import android.content.res.ApkAssets;
import android.content.res.XmlResourceParser;
import dev.retake.device.reflect.ApiLevel;
import java.io.IOException;
import java.util.stream.IntStream;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/**
 * Reads from the manifest which activities take Back through callbacks. The legacy parser is older
 * than the attribute that says so.
 *
 * <p>Android: {@code WindowOnBackInvokedDispatcher#isOnBackInvokedCallbackEnabled} in
 * frameworks/base/core/java/android/window/WindowOnBackInvokedDispatcher.java.
 */
@SuppressWarnings("deprecation") // See AppInstaller.
final class PredictiveBack {
  private static final int ON_BY_DEFAULT_SINCE = 36;

  private PredictiveBack() {}

  static void readFromManifest(PackageParser.Package app) {
    ApplicationInfo info = app.applicationInfo;
    info.setEnableOnBackInvokedCallback(
        Math.min(ApiLevel.API, info.targetSdkVersion) >= ON_BY_DEFAULT_SINCE);
    try (XmlResourceParser xml =
        ApkAssets.loadFromPath(info.sourceDir).openXml("AndroidManifest.xml")) {
      while (xml.next() != XmlPullParser.END_DOCUMENT) {
        int choice = find(xml, android.R.attr.enableOnBackInvokedCallback);
        if (choice >= 0 && xml.getName().equals("application")) {
          info.setEnableOnBackInvokedCallback(xml.getAttributeBooleanValue(choice, false));
        } else if (choice >= 0 && ApiLevel.API >= 34) {
          choose(
              app,
              xml.getAttributeValue(find(xml, android.R.attr.name)),
              xml.getAttributeBooleanValue(choice, false));
        }
      }
    } catch (IOException | XmlPullParserException readBefore) {
      throw new IllegalStateException(readBefore);
    }
  }

  private static void choose(PackageParser.Package app, String name, boolean enabled) {
    String whole =
        name.indexOf('.') > 0 ? name : app.packageName + (name.startsWith(".") ? "" : ".") + name;
    for (PackageParser.Activity activity : app.activities) {
      if (whole.equals(activity.info.name) || whole.equals(activity.info.targetActivity)) {
        activity.info.privateFlags |=
            enabled
                ? ActivityInfo.PRIVATE_FLAG_ENABLE_ON_BACK_INVOKED_CALLBACK
                : ActivityInfo.PRIVATE_FLAG_DISABLE_ON_BACK_INVOKED_CALLBACK;
      }
    }
  }

  /** Returns the attribute's place in the tag that begins here, or -1. */
  private static int find(XmlResourceParser xml, int attribute) {
    return IntStream.range(0, xml.getAttributeCount())
        .filter(i -> xml.getAttributeNameResource(i) == attribute)
        .findFirst()
        .orElse(-1);
  }
}
