package dev.retake.device.window;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Picture;
import android.graphics.PixelFormat;
import android.graphics.Rect;
import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import android.view.Surface;
import android.view.SurfaceHolder;
import android.view.SurfaceView;
import android.view.View;
import android.view.ViewGroup;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Replaces the surface of a {@code SurfaceView}, which SurfaceFlinger would show. What the app
 * draws on it is kept, and drawn with the view.
 *
 * <p>Android: {@code SurfaceView#updateSurface} in
 * frameworks/base/core/java/android/view/SurfaceView.java.
 */
public final class SoftSurfaceHolder implements SurfaceHolder {
  private static final String VIEW = "android.view.SurfaceView#";

  private final SurfaceView view;
  private final List<SurfaceHolder.Callback> callbacks = new CopyOnWriteArrayList<>();
  private final Rect frame = new Rect();
  private final Rect fixedSize = new Rect();
  private final Surface surface = new HolderSurface();
  private int format = PixelFormat.RGB_565;
  private volatile boolean exists;
  private Picture drawing;
  private volatile Picture posted;

  private SoftSurfaceHolder(SurfaceView view) {
    this.view = view;
  }

  public View view() {
    return view;
  }

  @Replaces(VIEW + "getHolder")
  static SoftSurfaceHolder of(SurfaceView view) {
    if (!(HiddenApi.get(view, "mSurfaceHolder", Object.class) instanceof SoftSurfaceHolder)) {
      HiddenApi.set(view, "mSurfaceHolder", new SoftSurfaceHolder(view));
    }
    return HiddenApi.get(view, "mSurfaceHolder", SoftSurfaceHolder.class);
  }

  @Replaces(VIEW + "updateSurface")
  static void update(SurfaceView view) {
    if (HiddenApi.get(view, "mHaveFrame", Boolean.class) && !UnsupportedViews.contains(view)) {
      of(view).update();
    }
  }

  @Replaces(VIEW + "draw")
  static void drawBelow(SurfaceView view, Canvas canvas, Original draw) throws Throwable {
    of(view).draw(canvas);
    draw.call();
  }

  /**
   * Draws the surface of a view that has nothing of its own to draw, and so gets only this call.
   */
  @Replaces(VIEW + "dispatchDraw")
  static void drawAlone(SurfaceView view, Canvas canvas) {
    if (view.willNotDraw() && view.getBackground() == null) {
      of(view).draw(canvas);
    }
  }

  /**
   * Gives an activity that draws on its window's own surface one that covers the window.
   *
   * <p>Android: {@code PhoneWindow#takeSurface} in
   * frameworks/base/core/java/com/android/internal/policy/PhoneWindow.java.
   */
  @Replaces("com.android.internal.policy.PhoneWindow#takeSurface")
  static void takeWindow(android.view.Window window, SurfaceHolder.Callback2 callback) {
    SurfaceView cover = new SurfaceView(window.getContext());
    of(cover).addCallback(callback);
    new Handler(Looper.getMainLooper())
        .post(() -> ((ViewGroup) window.getDecorView()).addView(cover));
  }

  private void update() {
    Rect size = fixedSize.isEmpty() ? new Rect(0, 0, view.getWidth(), view.getHeight()) : fixedSize;
    boolean existed = exists;
    boolean wanted = HiddenApi.get(view, "mRequestedVisible", Boolean.class) && !size.isEmpty();
    if (existed && !wanted) {
      callbacks.forEach(it -> it.surfaceDestroyed(this));
      exists = false;
      posted = null;
    } else if (wanted && !(existed && size.equals(frame))) {
      exists = true;
      frame.set(size);
      if (!existed) {
        callbacks.forEach(it -> it.surfaceCreated(this));
      }
      callbacks.forEach(it -> it.surfaceChanged(this, format, frame.width(), frame.height()));
    }
  }

  private void draw(Canvas canvas) {
    if (!PixelFormat.formatHasAlpha(format)) {
      canvas.drawColor(Color.BLACK);
    }
    Picture picture = posted;
    if (picture != null) {
      int outside = canvas.saveLayer(null, null);
      canvas.drawPicture(picture, new Rect(0, 0, view.getWidth(), view.getHeight()));
      canvas.restoreToCount(outside);
    }
  }

  @Override
  public Canvas lockCanvas() {
    // A drawing loop is held to the display's rate by this call alone.
    if (!Looper.getMainLooper().isCurrentThread()) {
      SystemClock.sleep(1000 / DisplayContent.REFRESH_RATE);
    }
    drawing = exists ? new Picture() : null;
    return exists ? drawing.beginRecording(frame.width(), frame.height()) : null;
  }

  /** Begins a drawing. Nothing of the last drawing is kept, so all of it is dirty. */
  @Override
  public Canvas lockCanvas(Rect dirty) {
    if (dirty != null) {
      dirty.set(frame);
    }
    return lockCanvas();
  }

  @Override
  public Canvas lockHardwareCanvas() {
    return lockCanvas();
  }

  @Override
  public void unlockCanvasAndPost(Canvas canvas) {
    drawing.endRecording();
    posted = drawing;
    view.postInvalidate();
  }

  @Override
  public void addCallback(SurfaceHolder.Callback callback) {
    if (!callbacks.contains(callback)) {
      callbacks.add(callback);
    }
  }

  @Override
  public void removeCallback(SurfaceHolder.Callback callback) {
    callbacks.remove(callback);
  }

  @Override
  public boolean isCreating() {
    return false;
  }

  @Override
  @SuppressWarnings("deprecation") // The interface still has it.
  public void setType(int type) {}

  @Override
  public void setFixedSize(int width, int height) {
    fixedSize.set(0, 0, width, height);
    view.requestLayout();
  }

  @Override
  public void setSizeFromLayout() {
    setFixedSize(0, 0);
  }

  @Override
  public void setFormat(int format) {
    this.format = format;
  }

  @Override
  public void setKeepScreenOn(boolean on) {}

  @Override
  public Rect getSurfaceFrame() {
    return frame;
  }

  @Override
  public Surface getSurface() {
    return surface;
  }

  private final class HolderSurface extends Surface {
    @Override
    public boolean isValid() {
      return exists;
    }

    @Override
    public Canvas lockCanvas(Rect dirty) {
      return SoftSurfaceHolder.this.lockCanvas(dirty);
    }

    @Override
    public Canvas lockHardwareCanvas() {
      return SoftSurfaceHolder.this.lockCanvas();
    }

    @Override
    public void unlockCanvasAndPost(Canvas canvas) {
      SoftSurfaceHolder.this.unlockCanvasAndPost(canvas);
    }
  }
}
