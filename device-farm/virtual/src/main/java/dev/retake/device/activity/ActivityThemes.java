package dev.retake.device.activity;

import android.app.ActivityThread;
import android.content.pm.ActivityInfo;
import android.content.res.CompatibilityInfo;
import android.content.res.Resources;
import android.content.res.TypedArray;

/**
 * Reads from an activity's theme whether it covers the activities below.
 *
 * <p>Android: {@code ActivityInfo#isTranslucentOrFloating} in
 * frameworks/base/core/java/android/content/pm/ActivityInfo.java.
 */
final class ActivityThemes {
  private static final int[] SEE_THROUGH = {
    android.R.attr.windowIsFloating, android.R.attr.windowIsTranslucent,
  };

  private ActivityThemes() {}

  static boolean isTranslucent(ActivityRecord activity) {
    if (activity.translucent == null) {
      activity.translucent = readTranslucent(activity.info);
    }
    return activity.translucent;
  }

  private static boolean readTranslucent(ActivityInfo info) {
    ActivityThread app = ActivityThread.currentActivityThread();
    Resources.Theme theme =
        app.getPackageInfoNoCheck(
                info.applicationInfo, CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO)
            .getResources()
            .newTheme();
    theme.applyStyle(info.getThemeResource(), true);
    TypedArray values = theme.obtainStyledAttributes(SEE_THROUGH);
    boolean translucent = values.getBoolean(0, false) || values.getBoolean(1, false);
    values.recycle();
    return translucent;
  }
}
