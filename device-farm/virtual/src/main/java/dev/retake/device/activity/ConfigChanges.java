package dev.retake.device.activity;

import android.content.pm.ActivityInfo;
import android.content.res.Configuration;

/**
 * Decides whether a new configuration recreates an activity.
 *
 * <p>Android: {@code ActivityRecord#shouldRelaunchLocked} in
 * frameworks/base/services/core/java/com/android/server/wm/ActivityRecord.java.
 */
final class ConfigChanges {
  private ConfigChanges() {}

  static int between(ActivityRecord activity, Configuration now) {
    return activity.configuration.diffPublicOnly(now);
  }

  /**
   * Returns whether the activity handles these changes itself. Android overlooks a new screen
   * layout when the size class is the same, as in a rotation.
   */
  static boolean areHandled(ActivityInfo info, int changes) {
    boolean resized = (changes & ActivityInfo.CONFIG_SMALLEST_SCREEN_SIZE) != 0;
    int overlooked = resized ? 0 : ActivityInfo.CONFIG_SCREEN_LAYOUT;
    return (changes & ~overlooked & ~info.getRealConfigChanged()) == 0;
  }
}
