package dev.retake.agent.direct;

import android.app.Activity;
import android.os.Bundle;
import dev.retake.agent.Reflect;

/** Takes an activity through its lifecycle, without the system. */
final class Callbacks {
  private static final String REASON = "Retake";

  private Callbacks() {}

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
      Reflect.run(Activity.class, activity, "performSaveInstanceState", new Bundle());
      Reflect.run(Activity.class, activity, "onStateNotSaved");
      restart(activity);
    }
    if (!activity.isFinishing()) {
      perform(activity, "performResume");
    }
  }

  /** Its flag has the activity started too. */
  private static void restart(Activity activity) {
    if (!Reflect.run(Activity.class, activity, "performRestart", true)
        && !Reflect.run(Activity.class, activity, "performRestart", true, REASON)) {
      Reflect.run(Activity.class, activity, "performRestart");
    }
  }

  /** Each release has given these more parameters. */
  private static void perform(Activity activity, String step) {
    if (!Reflect.run(Activity.class, activity, step, false, REASON)
        && !Reflect.run(Activity.class, activity, step)) {
      Reflect.run(Activity.class, activity, step, false);
    }
  }
}
