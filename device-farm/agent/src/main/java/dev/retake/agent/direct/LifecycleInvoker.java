package dev.retake.agent.direct;

import android.app.Activity;
import android.os.Bundle;
import dev.retake.agent.util.Reflection;

/** Takes an activity through its lifecycle, without the system. */
final class LifecycleInvoker {
  private static final String REASON = "Retake";

  private LifecycleInvoker() {}

  static void call(Activity activity, String verb) {
    if (activity == null) {
      return;
    } else if (verb.equals("recreate")) {
      activity.recreate();
      return;
    }
    perform(activity, "performPause");
    if (verb.equals("stop_start")) {
      perform(activity, "performStop");
      Reflection.tryInvoke(Activity.class, activity, "performSaveInstanceState", new Bundle());
      Reflection.tryInvoke(Activity.class, activity, "onStateNotSaved");
      restart(activity);
    }
    if (!activity.isFinishing()) {
      perform(activity, "performResume");
    }
  }

  /** Its flag has the activity started too. */
  private static void restart(Activity activity) {
    if (!Reflection.tryInvoke(Activity.class, activity, "performRestart", true)
        && !Reflection.tryInvoke(Activity.class, activity, "performRestart", true, REASON)) {
      Reflection.tryInvoke(Activity.class, activity, "performRestart");
    }
  }

  /** Each release has given these more parameters. */
  private static void perform(Activity activity, String step) {
    if (!Reflection.tryInvoke(Activity.class, activity, step, false, REASON)
        && !Reflection.tryInvoke(Activity.class, activity, step)) {
      Reflection.tryInvoke(Activity.class, activity, step, false);
    }
  }
}
