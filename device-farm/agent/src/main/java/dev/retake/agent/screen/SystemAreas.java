package dev.retake.agent.screen;

import android.graphics.Insets;
import android.graphics.Rect;
import android.os.Build;
import android.view.View;
import android.view.WindowInsets;
import java.util.List;

/** Finds where the system's bars and keyboard are, as far as the app's windows can tell. */
final class SystemAreas {
  /** The least height of a keyboard, as a share of the screen. No navigation bar is this high. */
  private static final float MIN_KEYBOARD_SHARE = 0.2f;

  private SystemAreas() {}

  /** Returns how far the bars reach in from each edge. */
  static Rect bars(List<View> roots, Rect screen) {
    Rect reach = new Rect();
    for (View root : roots) {
      Rect free = TreeBuilder.boundsOf(root);
      if (Build.VERSION.SDK_INT >= 30) {
        Insets bars = root.getRootWindowInsets().getInsets(WindowInsets.Type.systemBars());
        reach.left = Math.max(reach.left, bars.left == 0 ? 0 : free.left + bars.left);
        reach.top = Math.max(reach.top, bars.top == 0 ? 0 : free.top + bars.top);
        int right = screen.right - free.right + bars.right;
        reach.right = Math.max(reach.right, bars.right == 0 ? 0 : right);
        int bottom = screen.bottom - free.bottom + bars.bottom;
        reach.bottom = Math.max(reach.bottom, bars.bottom == 0 ? 0 : bottom);
      } else if (root == roots.get(0)) {
        root.getWindowVisibleDisplayFrame(free);
        int bottom = isKeyboard(free.bottom, screen) ? 0 : screen.bottom - free.bottom;
        reach.set(free.left, free.top, screen.right - free.right, bottom);
      }
    }
    return reach;
  }

  /** Returns the keyboard's bounds, or null when none shows. */
  static Rect keyboard(View focusedRoot, Rect screen) {
    if (focusedRoot == null) {
      return null;
    }
    Rect free = new Rect();
    focusedRoot.getWindowVisibleDisplayFrame(free);
    int top = free.bottom;
    if (Build.VERSION.SDK_INT >= 30) {
      int overlap = focusedRoot.getRootWindowInsets().getInsets(WindowInsets.Type.ime()).bottom;
      top = overlap > 0 ? TreeBuilder.boundsOf(focusedRoot).bottom - overlap : top;
    }
    return isKeyboard(top, screen) ? new Rect(0, top, screen.right, screen.bottom) : null;
  }

  private static boolean isKeyboard(int top, Rect screen) {
    return screen.bottom - top > screen.height() * MIN_KEYBOARD_SHARE;
  }
}
