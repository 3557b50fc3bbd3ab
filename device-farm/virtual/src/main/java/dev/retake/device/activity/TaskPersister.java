package dev.retake.device.activity;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.Bundle;
import dev.retake.device.binder.Parcels;
import dev.retake.port.Json;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Saves and restores the tasks, with each activity's intent and saved state. They outlive the app's
 * process on a phone. Here the system ends with the app, so the host carries them to the next
 * process.
 *
 * <p>Android: {@code TaskPersister} in
 * frameworks/base/services/core/java/com/android/server/wm/TaskPersister.java.
 */
public final class TaskPersister {
  private TaskPersister() {}

  public static JSONArray save(TaskDisplayArea tasks) {
    JSONArray saved = new JSONArray();
    List<ActivityRecord> all = tasks.activities().stream().filter(it -> !it.finishing).toList();
    for (ActivityRecord activity : all) {
      Task task = tasks.taskOf(activity);
      JSONObject one = Json.of("task", task.id, "affinity", task.affinity);
      Json.put(one, "info", Parcels.toText(activity.info));
      Json.put(one, "intent", Parcels.toText(activity.intent));
      Json.put(one, "state", Parcels.toText(activity.savedState));
      if (activity.caller != null && all.contains(activity.caller.activity())) {
        Json.put(one, "caller", all.indexOf(activity.caller.activity()));
        Json.put(one, "who", activity.caller.who());
        Json.put(one, "request", activity.caller.requestCode());
      }
      saved.put(one);
    }
    return saved;
  }

  public static void restore(JSONArray saved, TaskDisplayArea tasks) throws JSONException {
    for (int i = 0; i < saved.length(); i++) {
      JSONObject one = saved.getJSONObject(i);
      if (i == 0 || one.getInt("task") != saved.getJSONObject(i - 1).getInt("task")) {
        tasks.create(Json.string(one, "affinity")).inFront = false;
      }
      ActivityRecord activity =
          new ActivityRecord(
              Parcels.fromText(one.getString("info"), ActivityInfo.CREATOR),
              Parcels.fromText(one.getString("intent"), Intent.CREATOR));
      activity.savedState = Parcels.fromText(one.getString("state"), Bundle.CREATOR);
      tasks.all.getLast().activities.add(activity);
    }
    List<ActivityRecord> all = tasks.activities();
    for (int i = 0; i < saved.length(); i++) {
      JSONObject one = saved.getJSONObject(i);
      if (one.has("caller")) {
        ActivityRecord caller = all.get(one.getInt("caller"));
        all.get(i).caller =
            new ActivityRecord.Caller(caller, Json.string(one, "who"), one.getInt("request"));
      }
    }
  }
}
