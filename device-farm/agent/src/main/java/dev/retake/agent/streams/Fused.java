package dev.retake.agent.streams;

import android.location.Location;
import dev.retake.agent.Reflect;
import dev.retake.agent.world.Stage;
import dev.retake.agent.world.World;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;

/** The fused location client's types, which are in the app and so are reached by name. */
final class Fused {
  static final String PACKAGE = "com.google.android.gms.";

  interface Outcome {
    void is(Object result);
  }

  private Fused() {}

  /** A task that has succeeded. */
  static Object done(Object result) throws ReflectiveOperationException {
    return type("tasks.Tasks").getMethod("forResult", Object.class).invoke(null, result);
  }

  static void whenDone(Object task, final Outcome outcome) throws ReflectiveOperationException {
    Class<?> listener = type("tasks.OnSuccessListener");
    InvocationHandler handler =
        new InvocationHandler() {
          @Override
          public Object invoke(Object proxy, Method method, Object[] arguments)
              throws ReflectiveOperationException {
            if (method.getDeclaringClass() == Object.class) {
              return method.invoke(this, arguments);
            }
            outcome.is(arguments[0]);
            return null;
          }
        };
    Object proxy =
        Proxy.newProxyInstance(listener.getClassLoader(), new Class<?>[] {listener}, handler);
    type("tasks.Task").getMethod("addOnSuccessListener", listener).invoke(task, proxy);
  }

  static void deliver(Stage stage, Object listener, List<?> fixes) {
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
      throw Reflect.rethrow(fromApp.getCause());
    } catch (ReflectiveOperationException minified) {
      World.fault(stage, "location", minified);
    }
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(PACKAGE + name);
  }
}
