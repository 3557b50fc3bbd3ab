package dev.retake.device.activity;

import android.app.ActivityManager;
import android.os.IBinder;
import dev.retake.device.reflect.ApiLevel;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.window.WindowTokens;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds the app's tasks, from the bottom to the top.
 *
 * <p>Android: {@code TaskDisplayArea} in
 * frameworks/base/services/core/java/com/android/server/wm/TaskDisplayArea.java.
 */
public final class TaskDisplayArea implements WindowTokens {
  final List<Task> all = new ArrayList<>();
  private int lastId;

  @Override
  public List<ActivityRecord> activities() {
    return all.stream().flatMap(task -> task.activities.stream()).toList();
  }

  @Override
  public ActivityRecord find(IBinder token) {
    return activities().stream().filter(it -> it.token == token).findAny().orElse(null);
  }

  public List<ActivityManager.RunningTaskInfo> getTasks() {
    List<ActivityManager.RunningTaskInfo> running = new ArrayList<>();
    for (Task task : all.reversed()) {
      List<ActivityRecord> living = task.living();
      if (!living.isEmpty()) {
        var info = new ActivityManager.RunningTaskInfo();
        HiddenApi.set(info, "id", task.id);
        if (ApiLevel.API >= 29) {
          info.taskId = task.id;
          info.baseIntent = living.getFirst().intent;
        }
        info.baseActivity = living.getFirst().info.getComponentName();
        info.topActivity = living.getLast().info.getComponentName();
        info.numActivities = living.size();
        running.add(info);
      }
    }
    return running;
  }

  Task taskOf(ActivityRecord activity) {
    return all.stream().filter(task -> task.activities.contains(activity)).findAny().orElseThrow();
  }

  /** Returns the living activities above the home screen, from the top down. */
  List<ActivityRecord> inFront() {
    var front = all.stream().filter(task -> task.inFront);
    return front.flatMap(task -> task.living().stream()).toList().reversed();
  }

  Task create(String affinity) {
    Task task = new Task(++lastId, affinity);
    moveToFront(task);
    return task;
  }

  void moveToFront(Task task) {
    all.remove(task);
    all.add(task);
    task.inFront = true;
  }

  void remove(ActivityRecord activity) {
    taskOf(activity).activities.remove(activity);
    all.removeIf(task -> task.activities.isEmpty());
  }
}
