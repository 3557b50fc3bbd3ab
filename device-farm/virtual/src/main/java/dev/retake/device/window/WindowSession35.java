package dev.retake.device.window;

import android.graphics.Rect;
import android.util.MergedConfiguration;
import android.view.IWindow;
import android.view.InsetsState;
import android.view.WindowManager.LayoutParams;
import android.view.WindowRelayoutResult;
import android.window.ClientWindowFrames;
import android.window.WindowContextInfo;

/** Serves the window manager's calls in the form that they have since API 35. */
record WindowSession35(
    WindowSession session, WindowManagerService windows, DisplayContent display) {
  public int addToDisplay(
      IWindow client,
      LayoutParams attributes,
      int visibility,
      int displayId,
      int user,
      int requestedTypes,
      InsetsState outInsets,
      Rect outAttachedFrame,
      float[] outScale) {
    outScale[0] = 1;
    return session.add(
        client,
        attributes,
        WindowState33::new,
        window -> window.requestedTypes = requestedTypes,
        window -> {
          outInsets.set(window.insets, true);
          outAttachedFrame.set(
              window.parent == null ? new Rect(0, 0, -1, -1) : window.parent.frame());
        });
  }

  public int relayout(
      IWindow client,
      LayoutParams attributes,
      int width,
      int height,
      int visibility,
      WindowRelayoutResult out) {
    return relayoutLegacy(
        client,
        attributes,
        width,
        height,
        visibility,
        out.frames,
        out.mergedConfiguration,
        out.insetsState);
  }

  public int relayoutLegacy(
      IWindow client,
      LayoutParams attributes,
      int width,
      int height,
      int visibility,
      ClientWindowFrames outFrames,
      MergedConfiguration outConfiguration,
      InsetsState outInsets) {
    session.relayout(
        client,
        attributes,
        width,
        height,
        visibility,
        window -> {
          outFrames.setTo(((WindowState33) window).frames);
          outConfiguration.setTo(windows.merged());
          outInsets.set(((WindowState33) window).insets, true);
        });
    return 0;
  }

  public boolean getWindowInsets(InsetsState out) {
    out.set(InsetsSources.describe(display, windows.visibleBars(null), null), true);
    return false;
  }

  public WindowContextInfo attachWindowContextToDisplayArea() {
    return new WindowContextInfo(display.configuration(), 0);
  }

  public WindowContextInfo attachWindowContextToDisplayContent() {
    return attachWindowContextToDisplayArea();
  }
}
