package dev.retake.device.window;

import android.graphics.Rect;
import android.util.MergedConfiguration;
import android.view.DisplayCutout;
import android.view.IWindow;
import android.view.WindowManager.LayoutParams;

/** Serves the window manager's calls in the form that API 28 has. */
record WindowSession28(WindowSession session, WindowManagerService windows) {
  private static final int RELAYOUT_IN_TOUCH_MODE = 1;

  public int addToDisplay(
      IWindow client,
      LayoutParams attributes,
      Rect outFrame,
      Rect outContent,
      Rect outStable,
      DisplayCutout.ParcelableWrapper outCutout) {
    return session.add(
        client,
        attributes,
        WindowState28::new,
        window -> {},
        window -> {
          outFrame.set(window.place.limits());
          outContent.set(window.place.content());
          outStable.set(window.place.stable());
          outCutout.set(window.place.cutout());
        });
  }

  public int relayout(
      IWindow client,
      LayoutParams attributes,
      int width,
      int height,
      int visibility,
      Rect outFrame,
      Rect outOverscan,
      Rect outContent,
      Rect outVisible,
      Rect outStable,
      DisplayCutout.ParcelableWrapper outCutout,
      MergedConfiguration outConfiguration) {
    session.relayout(
        client,
        attributes,
        width,
        height,
        visibility,
        window -> {
          WindowState28.Frames place = ((WindowState28) window).place;
          outFrame.set(place.frame());
          outContent.set(place.content());
          outVisible.set(place.visible());
          outStable.set(place.stable());
          outCutout.set(place.cutout());
          outConfiguration.setTo(windows.merged());
        });
    return session.isInTouchMode() ? RELAYOUT_IN_TOUCH_MODE : 0;
  }

  public void getDisplayFrame(IWindow client, Rect out) {
    if (windows.find(client.asBinder()) instanceof WindowState28 window) {
      out.set(window.place.limits());
    }
  }
}
