package dev.retake.agent.tester;

import android.app.Activity;
import android.graphics.Color;
import android.graphics.PixelFormat;
import android.graphics.drawable.GradientDrawable;
import android.view.Gravity;
import android.view.MotionEvent;
import android.view.ViewConfiguration;
import android.view.WindowManager;
import android.view.WindowManager.LayoutParams;
import android.widget.TextView;
import dev.retake.agent.screen.AgentView;

/**
 * The button that starts and stops a recording. It floats in a window of its own, so that the app
 * and its recording never see it, and it can be dragged out of the way.
 */
final class RecordButton extends TextView implements AgentView {
  private static final int IDLE_COLOR = 0xe0202830;
  private static final int RECORDING_COLOR = 0xe0c62828;
  private static final int PADDING_DP = 14;

  private final WindowManager manager;
  private final LayoutParams params =
      new LayoutParams(
          LayoutParams.WRAP_CONTENT,
          LayoutParams.WRAP_CONTENT,
          LayoutParams.TYPE_APPLICATION_PANEL,
          LayoutParams.FLAG_NOT_FOCUSABLE,
          PixelFormat.TRANSLUCENT);

  private float grabbedAt;
  private int yWhenGrabbed;
  private boolean dragged;

  /** Makes a button for an activity, whose window must be attached. */
  RecordButton(Activity activity, boolean records, OnClickListener listener) {
    super(activity.getApplicationContext());
    int padding = Math.round(PADDING_DP * getResources().getDisplayMetrics().density);
    GradientDrawable pill = new GradientDrawable();
    pill.setColor(records ? RECORDING_COLOR : IDLE_COLOR);
    pill.setCornerRadius(2 * padding);
    setBackground(pill);
    setPadding(padding, padding, padding, padding);
    setTextColor(Color.WHITE);
    setText(records ? "Stop" : "Record");
    setContentDescription(records ? "Stop recording with Retake" : "Record with Retake");
    setOnClickListener(listener);
    params.gravity = Gravity.END | Gravity.CENTER_VERTICAL;
    params.token = activity.getWindow().getDecorView().getWindowToken();
    manager = activity.getWindowManager();
  }

  void show() {
    manager.addView(this, params);
  }

  void remove() {
    manager.removeViewImmediate(this);
  }

  @Override
  public boolean onTouchEvent(MotionEvent event) {
    float moved = event.getRawY() - grabbedAt;
    if (event.getActionMasked() == MotionEvent.ACTION_DOWN) {
      grabbedAt = event.getRawY();
      yWhenGrabbed = params.y;
      dragged = false;
    } else if (dragged
        || Math.abs(moved) > ViewConfiguration.get(getContext()).getScaledTouchSlop()) {
      dragged = true;
      params.y = yWhenGrabbed + Math.round(moved);
      manager.updateViewLayout(this, params);
    } else if (event.getActionMasked() == MotionEvent.ACTION_UP) {
      performClick();
    }
    return true;
  }
}
