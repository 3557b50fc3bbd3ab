package dev.retake.agent.sources;

import android.location.Location;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.util.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;

/** Calls the fused location client's types, which are in the app and so are reached by name. */
final class FusedLocationApi {
  static final String PACKAGE = "com.google.android.gms.";

  interface SuccessListener {
    void onSuccess(Object result);
  }

  private FusedLocationApi() {}

  /** Returns a task that has succeeded. */
  static Object completedTask(Object result) throws ReflectiveOperationException {
    return type("tasks.Tasks").getMethod("forResult", Object.class).invoke(null, result);
  }

  static void addSuccessListener(Object task, final SuccessListener outcome)
      throws ReflectiveOperationException {
    Class<?> listener = type("tasks.OnSuccessListener");
    InvocationHandler handler =
        new InvocationHandler() {
          @Override
          public Object invoke(Object proxy, Method method, Object[] arguments)
              throws ReflectiveOperationException {
            if (method.getDeclaringClass() == Object.class) {
              return method.invoke(this, arguments);
            }
            outcome.onSuccess(arguments[0]);
            return null;
          }
        };
    Object proxy =
        Proxy.newProxyInstance(listener.getClassLoader(), new Class<?>[] {listener}, handler);
    type("tasks.Task").getMethod("addOnSuccessListener", listener).invoke(task, proxy);
  }

  static void deliver(StreamContext context, Object listener, List<?> fixes) {
    try {
      Class<?> callback = type("location.LocationCallback");
      if (callback.isInstance(listener)) {
        Class<?> result = type("location.LocationResult");
        callback
            .getMethod("onLocationResult", result)
            .invoke(listener, result.getMethod("create", List.class).invoke(null, fixes));
      } else {
        type("location.LocationListener")
            .getMethod("onLocationChanged", Location.class)
            .invoke(listener, fixes.get(0));
      }
    } catch (InvocationTargetException fromApp) {
      throw Reflection.rethrow(fromApp.getCause());
    } catch (ReflectiveOperationException minified) {
      context.reportFault("location", minified);
    }
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(PACKAGE + name);
  }
}
