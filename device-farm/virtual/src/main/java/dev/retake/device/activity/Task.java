package dev.retake.device.activity;

import android.content.pm.ActivityInfo;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds one back stack of activities.
 *
 * <p>Android: {@code Task} in frameworks/base/services/core/java/com/android/server/wm/Task.java.
 */
final class Task {
  final int id;
  final String affinity;

  /**
   * Lists the activities from the bottom to the top. A finishing one stays until it is destroyed.
   */
  final List<ActivityRecord> activities = new ArrayList<>();

  /** Tells whether the task lies above the home screen. */
  boolean inFront;

  Task(int id, String affinity) {
    this.id = id;
    this.affinity = affinity;
  }

  /** Returns the activities that are not finishing, from the bottom to the top. */
  List<ActivityRecord> living() {
    return activities.stream().filter(activity -> !activity.finishing).toList();
  }

  /** Returns the topmost instance of the same activity, or null. */
  ActivityRecord instanceOf(ActivityRecord other) {
    return living().reversed().stream().filter(other::isSameAs).findFirst().orElse(null);
  }

  boolean isSingleInstance() {
    return living().stream()
        .anyMatch(it -> it.info.launchMode == ActivityInfo.LAUNCH_SINGLE_INSTANCE);
  }
}
