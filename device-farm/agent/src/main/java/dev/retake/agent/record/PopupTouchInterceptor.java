package dev.retake.agent.record;

import android.graphics.Matrix;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewGroup;
import dev.retake.agent.screen.AgentView;
import dev.retake.agent.util.Reflection;
import java.lang.reflect.Method;

/**
 * Watches the touches of a popup, which has no callback to wrap. This unseen view lies over all the
 * others, takes each gesture, and hands it to the view that would have got it.
 *
 * <p>A popup's root view takes touches itself. See {@code PopupWindow#PopupDecorView} in
 * frameworks/base/core/java/android/widget/PopupWindow.java.
 */
final class PopupTouchInterceptor extends View implements AgentView {
  /**
   * How far the view reaches in every direction, to get the touches outside that dismiss a popup.
   */
  private static final int EXTENT_PIXELS = 8192;

  private final ViewGroup root;
  private final InputListener listener;
  private View target;

  private PopupTouchInterceptor(ViewGroup root, InputListener listener) {
    super(root.getContext());
    this.root = root;
    this.listener = listener;
    setZ(EXTENT_PIXELS);
    setOutlineProvider(null);
    setImportantForAccessibility(IMPORTANT_FOR_ACCESSIBILITY_NO);
  }

  /** Lays an interceptor over a popup. Call it after each layout, which shrinks the interceptor. */
  static void watch(View root, InputListener listener) {
    if (root instanceof ViewGroup && ((ViewGroup) root).getChildCount() > 0) {
      ViewGroup group = (ViewGroup) root;
      for (int i = 0; i < group.getChildCount(); i++) {
        if (group.getChildAt(i) instanceof PopupTouchInterceptor) {
          group.getChildAt(i).layout(-EXTENT_PIXELS, -EXTENT_PIXELS, EXTENT_PIXELS, EXTENT_PIXELS);
          return;
        }
      }
      new PopupTouchInterceptor(group, listener).attach();
    }
  }

  private void attach() {
    try {
      // Compose's popup refuses addView, and this asks for no new layout either.
      Class<?>[] types = {View.class, int.class, ViewGroup.LayoutParams.class};
      Method attach = ViewGroup.class.getDeclaredMethod("attachViewToParent", types);
      Method defaults = ViewGroup.class.getDeclaredMethod("generateDefaultLayoutParams");
      attach.setAccessible(true);
      defaults.setAccessible(true);
      attach.invoke(root, this, -1, defaults.invoke(root));
    } catch (ReflectiveOperationException blocked) {
      throw new IllegalStateException("Retake cannot watch this device's popups", blocked);
    }
    layout(-EXTENT_PIXELS, -EXTENT_PIXELS, EXTENT_PIXELS, EXTENT_PIXELS);
  }

  @Override
  protected void onMeasure(int width, int height) {
    setMeasuredDimension(0, 0);
  }

  /** Does nothing, since a popup's fade would have it keep a picture of its whole extent. */
  @Override
  @SuppressWarnings("deprecation")
  public void buildDrawingCache(boolean autoScale) {}

  @Override
  public boolean dispatchTouchEvent(MotionEvent event) {
    event.offsetLocation(getLeft(), getTop());
    listener.onTouch(root, event);
    if (event.getActionMasked() == MotionEvent.ACTION_DOWN) {
      target = findTarget(event);
    } else if (target != null) {
      offer(target, event);
    }
    if (target == null) {
      Object own = Reflection.read(Reflection.read(root, "mListenerInfo"), "mOnTouchListener");
      if (own == null || !((OnTouchListener) own).onTouch(root, event)) {
        root.onTouchEvent(event);
      }
    }
    event.offsetLocation(-getLeft(), -getTop());
    return true;
  }

  private View findTarget(MotionEvent down) {
    for (int i = root.getChildCount() - 1; i >= 0; i--) {
      View child = root.getChildAt(i);
      if (child != this && child.getVisibility() == VISIBLE && offer(child, down)) {
        return child;
      }
    }
    return null;
  }

  private boolean offer(View child, MotionEvent event) {
    MotionEvent local = MotionEvent.obtain(event);
    local.offsetLocation(-child.getLeft(), -child.getTop());
    Matrix inverse = new Matrix();
    if (!child.getMatrix().isIdentity() && child.getMatrix().invert(inverse)) {
      local.transform(inverse);
    }
    float x = local.getX();
    float y = local.getY();
    boolean inside = x >= 0 && y >= 0 && x < child.getWidth() && y < child.getHeight();
    boolean taken =
        (inside || child == target && !isDown(event)) && child.dispatchTouchEvent(local);
    local.recycle();
    return taken;
  }

  private static boolean isDown(MotionEvent event) {
    return event.getActionMasked() == MotionEvent.ACTION_DOWN;
  }
}
