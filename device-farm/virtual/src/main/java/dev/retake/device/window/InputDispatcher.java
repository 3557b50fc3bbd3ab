package dev.retake.device.window;

import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.WindowManager.LayoutParams;

/**
 * Picks the window for each event, as Android's native class of this name does, and sends it
 * through all of that window's input stages.
 *
 * <p>Android: {@code ViewRootImpl#dispatchInputEvent} in
 * frameworks/base/core/java/android/view/ViewRootImpl.java.
 */
public final class InputDispatcher {
  private final DisplayContent display;
  private final WindowManagerService windows;
  private final Runnable onHomeKey;

  /** This is the window that took the gesture under way, or null. */
  private WindowState touched;

  private boolean keyboardTookBack;

  public InputDispatcher(DisplayContent display, WindowManagerService windows, Runnable onHomeKey) {
    this.display = display;
    this.windows = windows;
    this.onHomeKey = onHomeKey;
  }

  /** Posts the event to its window's thread. */
  public void route(InputEvent event) {
    if (event instanceof MotionEvent touch) {
      if (touch.getActionMasked() == MotionEvent.ACTION_DOWN) {
        touched = pick(touch);
      }
      if (touched != null) {
        touched.root.dispatchInputEvent(within(touched, touch));
      }
    } else if (!systemTakes((KeyEvent) event) && windows.focused() != null) {
      windows.focused().root.dispatchInputEvent(event);
    }
  }

  private boolean systemTakes(KeyEvent key) {
    boolean down = key.getAction() == KeyEvent.ACTION_DOWN;
    if (key.getKeyCode() == KeyEvent.KEYCODE_HOME) {
      if (!down) {
        onHomeKey.run();
      }
      return true;
    } else if (key.getKeyCode() != KeyEvent.KEYCODE_BACK) {
      return false;
    }
    keyboardTookBack = down ? windows.keyboard().shows() : keyboardTookBack;
    if (keyboardTookBack && !down) {
      windows.keyboard().hideSoftInput();
    }
    return keyboardTookBack;
  }

  private WindowState pick(MotionEvent down) {
    int x = (int) down.getX();
    int y = (int) down.getY();
    WindowState owner = windows.systemBarsOwner();
    boolean statusShows = owner == null || (owner.requestedBars() & SystemBars.STATUS) != 0;
    InputMethodManagerService keyboard = windows.keyboard();
    if (statusShows && SystemBars.statusBar(display).contains(x, y)
        || keyboard.shows() && keyboard.frame().contains(x, y)) {
      return null;
    }
    for (WindowState window : windows.stack().reversed()) {
      boolean paused = window.activity != null && !window.activity.takesInput();
      if (paused || window.has(LayoutParams.FLAG_NOT_TOUCHABLE)) {
        continue;
      }
      boolean modal =
          !window.has(LayoutParams.FLAG_NOT_TOUCH_MODAL | LayoutParams.FLAG_NOT_FOCUSABLE);
      if (modal || window.frame().contains(x, y)) {
        return window;
      } else if (window.has(LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH)) {
        MotionEvent outside = within(window, down);
        outside.setAction(MotionEvent.ACTION_OUTSIDE);
        window.root.dispatchInputEvent(outside);
      }
    }
    return null;
  }

  private static MotionEvent within(WindowState window, MotionEvent touch) {
    MotionEvent local = MotionEvent.obtain(touch);
    local.offsetLocation(-window.frame().left, -window.frame().top);
    return local;
  }
}
