package dev.retake.agent.observers;

import android.app.Activity;
import android.view.View;
import android.view.ViewTreeObserver;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.util.ActivityLifecycleAdapter;
import java.nio.charset.StandardCharsets;

/** Reads the screen when an activity is first drawn after it was entered, and when it is left. */
public final class ActivitySnapshots extends ActivityLifecycleAdapter {
  private final StreamContext context;
  private final ScreenReader screens;

  public ActivitySnapshots(StreamContext context, ScreenReader screens) {
    this.context = context;
    this.screens = screens;
  }

  @Override
  public void onActivityResumed(final Activity activity) {
    final View root = activity.getWindow().peekDecorView();
    if (root == null) {
      return;
    }
    root.getViewTreeObserver()
        .addOnPreDrawListener(
            new ViewTreeObserver.OnPreDrawListener() {
              @Override
              public boolean onPreDraw() {
                root.getViewTreeObserver().removeOnPreDrawListener(this);
                snapshot("entering", activity);
                return true;
              }
            });
  }

  @Override
  public void onActivityPaused(Activity activity) {
    snapshot("leaving", activity);
  }

  private void snapshot(String moment, Activity activity) {
    try {
      byte[] screen = screens.read().json.toString().getBytes(StandardCharsets.UTF_8);
      context.emit(
          "fidelity", "snapshot", moment + " " + activity.getClass().getSimpleName(), null, screen);
    } catch (RuntimeException unreadable) {
      context.reportFault("fidelity", unreadable);
    }
  }
}
