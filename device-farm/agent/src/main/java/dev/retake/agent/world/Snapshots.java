package dev.retake.agent.world;

import android.app.Activity;
import android.view.View;
import android.view.ViewTreeObserver;
import dev.retake.agent.screen.ScreenReader;
import java.nio.charset.StandardCharsets;

/** Reads the screen when an activity is first drawn after it was entered, and when it is left. */
public final class Snapshots extends Transitions {
  private final Stage stage;
  private final ScreenReader screens;

  public Snapshots(Stage stage, ScreenReader screens) {
    this.stage = stage;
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
                take("entering", activity);
                return true;
              }
            });
  }

  @Override
  public void onActivityPaused(Activity activity) {
    take("leaving", activity);
  }

  private void take(String moment, Activity activity) {
    try {
      byte[] screen = screens.read().json.toString().getBytes(StandardCharsets.UTF_8);
      stage.emit(
          "fidelity", "snapshot", moment + " " + activity.getClass().getSimpleName(), null, screen);
    } catch (RuntimeException unreadable) {
      World.fault(stage, "fidelity", unreadable);
    }
  }
}
