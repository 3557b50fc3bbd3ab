package dev.retake.device.activity;

import android.content.pm.ActivityInfo;
import android.content.res.Configuration;

/** Whether a new configuration recreates an activity. */
final class ConfigChanges {
  private ConfigChanges() {}

  static int between(ActivityRecord activity, Configuration now) {
    return activity.configuration.diffPublicOnly(now);
  }

  /** Android overlooks a new screen layout when the size class is the same, as in a rotation. */
  static boolean areHandled(ActivityInfo info, int changes) {
    boolean resized = (changes & ActivityInfo.CONFIG_SMALLEST_SCREEN_SIZE) != 0;
    int overlooked = resized ? 0 : ActivityInfo.CONFIG_SCREEN_LAYOUT;
    return (changes & ~overlooked & ~info.getRealConfigChanged()) == 0;
  }
}
