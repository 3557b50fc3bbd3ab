package dev.retake.agent.screen;

import android.app.Activity;
import android.app.Application;
import android.os.Bundle;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tracks the app's living activities, with the one that was resumed last at the end. */
final class ActivityTracker implements Application.ActivityLifecycleCallbacks {
  private final List<Activity> stacked = new ArrayList<>();
  private final Runnable onChange;
  private final Set<String> created = new TreeSet<>();
  private Activity resumed;

  ActivityTracker(Runnable onChange) {
    this.onChange = onChange;
  }

  /** Returns the resumed activity, or null when the app is not in front. */
  Activity resumed() {
    return resumed;
  }

  /** Returns the classes of all the activities that this process has made. */
  Set<String> created() {
    return created;
  }

  /** Returns the activity whose windows carry this token, or null. */
  Activity owning(IBinder token) {
    for (Activity activity : stacked) {
      if (token != null && token == activity.getWindow().getAttributes().token) {
        return activity;
      }
    }
    return null;
  }

  /** Returns an activity's position in the stack, which is higher for one that lies above. */
  int height(Activity activity) {
    return stacked.indexOf(activity);
  }

  @Override
  public void onActivityCreated(Activity activity, Bundle state) {
    stacked.add(0, activity);
    created.add(activity.getClass().getName());
    onChange.run();
  }

  @Override
  @SuppressWarnings("deprecation") // Old apps still have child activities.
  public void onActivityResumed(Activity activity) {
    // A child of an ActivityGroup has no window of its own.
    if (!activity.isChild()) {
      stacked.remove(activity);
      stacked.add(activity);
      resumed = activity;
    }
    onChange.run();
  }

  @Override
  public void onActivityPaused(Activity activity) {
    if (resumed == activity) {
      resumed = null;
    }
    onChange.run();
  }

  @Override
  public void onActivityDestroyed(Activity activity) {
    stacked.remove(activity);
  }

  @Override
  public void onActivityStarted(Activity activity) {}

  @Override
  public void onActivityStopped(Activity activity) {}

  @Override
  public void onActivitySaveInstanceState(Activity activity, Bundle state) {}
}
