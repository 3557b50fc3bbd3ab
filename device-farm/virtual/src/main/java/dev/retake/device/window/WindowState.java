package dev.retake.device.window;

import android.graphics.Picture;
import android.graphics.Rect;
import android.util.MergedConfiguration;
import android.view.IWindow;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import dev.retake.device.reflect.HiddenApi;
import java.lang.ref.WeakReference;

/** The system's side of one window. How it is placed, and told so, depends on the release. */
abstract class WindowState {
  final IWindow client;
  final ViewRootImpl root;
  final LayoutParams attributes = new LayoutParams();

  /** The window that a popup hangs from, or null. */
  final WindowState parent;

  /** Null for a window of no activity, such as a toast. */
  final WindowToken activity;

  /** What the app has been told. */
  int configurationSeq;

  boolean reportedVisible = true;

  int requestedWidth = -1;
  int requestedHeight = -1;

  int viewVisibility = View.GONE;
  boolean drawn;

  /** The last drawing of a window that is not hardware accelerated. */
  Picture picture;

  WindowState(IWindow client, WindowState parent, WindowToken activity) {
    this.client = client;
    this.parent = parent;
    this.activity = activity;
    root = (ViewRootImpl) HiddenApi.get(client, "mViewAncestor", WeakReference.class).get();
  }

  abstract Rect frame();

  /** Works out its frames and insets, and says whether they changed. A hidden keyboard is null. */
  abstract boolean place(DisplayContent display, int visibleBars, Rect keyboard);

  abstract void reportResized(MergedConfiguration configuration);

  abstract void reportFocusChanged(boolean focused);

  /** Those of {@link SystemBars#ALL} that it wants to show. */
  abstract int requestedBars();

  abstract boolean wantsLightStatusBar();

  /** The keyboard has gone, whether or not the app asked for that. */
  void reportKeyboardHidden() {}

  boolean has(int flag) {
    return (attributes.flags & flag) != 0;
  }

  boolean activityShows() {
    return activity == null || activity.isShowing();
  }

  boolean isVisible() {
    boolean parentShows = parent == null || parent.isVisible();
    return viewVisibility == View.VISIBLE && activityShows() && parentShows;
  }

  /** The window itself, or the one that it hangs from. */
  WindowState topParent() {
    return parent == null ? this : parent.topParent();
  }
}
