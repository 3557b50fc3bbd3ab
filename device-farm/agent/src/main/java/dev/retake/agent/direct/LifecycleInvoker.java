package dev.retake.agent.direct;

import android.app.Activity;
import android.os.Bundle;
import dev.retake.agent.protocol.HandlerCall;
import dev.retake.agent.util.Reflection;

/**
 * Takes an activity through its lifecycle, without the system.
 *
 * <p>It calls the hidden methods that the system's transactions end in. See {@code
 * Activity#performPause} in frameworks/base/core/java/android/app/Activity.java and its siblings.
 */
final class LifecycleInvoker {
  private static final String REASON = "Retake";

  private LifecycleInvoker() {}

  static void call(Activity activity, HandlerCall.Verb verb) {
    if (activity == null) {
      return;
    } else if (verb == HandlerCall.Verb.RECREATE) {
      activity.recreate();
      return;
    }
    perform(activity, "performPause");
    if (verb == HandlerCall.Verb.STOP_START) {
      perform(activity, "performStop");
      Reflection.tryInvoke(Activity.class, activity, "performSaveInstanceState", new Bundle());
      Reflection.tryInvoke(Activity.class, activity, "onStateNotSaved");
      restart(activity);
    }
    if (!activity.isFinishing()) {
      perform(activity, "performResume");
    }
  }

  /** Restarts an activity. The flag of {@code performRestart} has it started too. */
  private static void restart(Activity activity) {
    if (!Reflection.tryInvoke(Activity.class, activity, "performRestart", true)
        && !Reflection.tryInvoke(Activity.class, activity, "performRestart", true, REASON)) {
      Reflection.tryInvoke(Activity.class, activity, "performRestart");
    }
  }

  /**
   * Calls a lifecycle method in whichever form this Android has, since releases have changed their
   * parameters.
   */
  private static void perform(Activity activity, String step) {
    if (!Reflection.tryInvoke(Activity.class, activity, step, false, REASON)
        && !Reflection.tryInvoke(Activity.class, activity, step)) {
      Reflection.tryInvoke(Activity.class, activity, step, false);
    }
  }
}
