package dev.retake.agent.record;

import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.Window;
import dev.retake.agent.util.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/**
 * Watches the input of an activity or a dialog by wrapping its window's callback. It is a proxy so
 * that it forwards the methods of every API level.
 *
 * <p>The window is found through a private field. See {@code DecorView#mWindow} in
 * frameworks/base/core/java/com/android/internal/policy/DecorView.java.
 */
final class WindowCallbackInterceptor implements InvocationHandler {
  /**
   * How many interceptors a call is in. The app may wrap one and get wrapped again, and only the
   * outermost reports.
   */
  private static int depth;

  private final View root;
  private final Window.Callback wrapped;
  private final InputListener listener;

  private WindowCallbackInterceptor(View root, Window.Callback wrapped, InputListener listener) {
    this.root = root;
    this.wrapped = wrapped;
    this.listener = listener;
  }

  /**
   * Wraps a window's callback, and returns false when the root has no window. Call it often, since
   * apps replace their callbacks.
   */
  static boolean watch(View root, InputListener listener) {
    Window window = windowOf(root);
    Window.Callback callback = window == null ? null : window.getCallback();
    if (callback != null && !isInterceptor(callback)) {
      ClassLoader loader = WindowCallbackInterceptor.class.getClassLoader();
      Class<?>[] types = {Window.Callback.class};
      WindowCallbackInterceptor interceptor =
          new WindowCallbackInterceptor(root, callback, listener);
      window.setCallback((Window.Callback) Proxy.newProxyInstance(loader, types, interceptor));
    }
    return callback != null;
  }

  private static Window windowOf(View root) {
    if (!root.getClass().getName().matches("com\\.android\\.internal\\..*[.$]DecorView")) {
      return null;
    }
    Object window = Reflection.read(root, "mWindow");
    // Before API 24 the decor view is an inner class of its window.
    return (Window) (window instanceof Window ? window : Reflection.read(root, "this$0"));
  }

  private static boolean isInterceptor(Window.Callback callback) {
    return Proxy.isProxyClass(callback.getClass())
        && Proxy.getInvocationHandler(callback) instanceof WindowCallbackInterceptor;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (depth == 0 && method.getName().equals("dispatchTouchEvent")) {
      listener.onTouch(root, (MotionEvent) arguments[0]);
    } else if (depth == 0 && method.getName().equals("dispatchKeyEvent")) {
      listener.onKey((KeyEvent) arguments[0]);
    }
    depth++;
    try {
      return method.invoke(wrapped, arguments);
    } catch (InvocationTargetException fromApp) {
      throw fromApp.getCause();
    } finally {
      depth--;
    }
  }
}
