package dev.retake.device.activity;

import android.app.IRequestFinishCallback;
import android.content.Intent;
import android.os.IBinder;
import dev.retake.device.binder.ProcessRecord;
import java.util.List;

/** Since Android 12, Back leaves a launcher activity alive, behind the home screen. */
public record TaskRootBackHandler(TaskDisplayArea tasks, ActivityClientController client) {
  public void onBackPressed(IBinder token, IRequestFinishCallback callback) {
    ActivityRecord activity = tasks.find(token);
    boolean alone = activity != null && tasks.taskOf(activity).living().equals(List.of(activity));
    if (alone && activity.intent.hasCategory(Intent.CATEGORY_LAUNCHER)) {
      client.moveActivityTaskToBack(token, true);
    } else {
      ProcessRecord.callApp(callback, IRequestFinishCallback::requestFinish);
    }
  }
}
