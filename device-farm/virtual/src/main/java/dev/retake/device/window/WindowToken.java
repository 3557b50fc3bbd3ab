package dev.retake.device.window;

/** An activity, as much as the window manager knows of it. */
public interface WindowToken {
  /** Returns whether the activity's windows belong on the screen. */
  boolean isShowing();

  /** Returns whether the activity's windows may have the focus and be touched. */
  boolean takesInput();
}
