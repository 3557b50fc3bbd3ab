package dev.retake.device.window;

/**
 * Represents an activity, as much as the window manager knows of it.
 *
 * <p>Android: {@code WindowToken} in
 * frameworks/base/services/core/java/com/android/server/wm/WindowToken.java.
 */
public interface WindowToken {
  /** Returns whether the activity's windows belong on the screen. */
  boolean isShowing();

  /** Returns whether the activity's windows may have the focus and be touched. */
  boolean takesInput();
}
