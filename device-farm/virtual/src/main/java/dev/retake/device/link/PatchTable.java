package dev.retake.device.link;

import dev.retake.device.reflect.ApiLevel;
import dev.retake.device.reflect.ArgumentMatcher;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** Finds the {@link Replaces} method for a framework method, and binds it. */
public final class PatchTable {
  private static final MethodHandle RUN;

  static {
    try {
      MethodType type = MethodType.methodType(Object.class, Object[].class);
      RUN = MethodHandles.lookup().findVirtual(Bound.class, "run", type);
    } catch (ReflectiveOperationException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private final Map<String, Method> byTarget = new HashMap<>();

  public PatchTable(List<Class<?>> holders) {
    for (Class<?> holder : holders) {
      for (Method patch : holder.getDeclaredMethods()) {
        Replaces replaces = patch.getAnnotation(Replaces.class);
        boolean applies =
            replaces != null
                && replaces.since() <= ApiLevel.API
                && ApiLevel.API <= replaces.until();
        for (String target : applies ? replaces.value() : new String[0]) {
          patch.setAccessible(true);
          if (byTarget.put(target, patch) != null) {
            throw new IllegalStateException(target + " is replaced twice");
          }
        }
      }
    }
  }

  /** Returns the replaced methods, each as {@code Class#method}. */
  public Set<String> targets() {
    return byTarget.keySet();
  }

  /**
   * Returns the replacement for a method, or null if it has none. The type includes the receiver.
   */
  MethodHandle find(Class<?> owner, String name, MethodType type, Callable<MethodHandle> original)
      throws Exception {
    Method patch = byTarget.get(owner.getName() + "#" + name);
    Class<?>[] wanted = patch == null ? null : patch.getParameterTypes();
    int[] places = patch == null ? null : ArgumentMatcher.select(wanted, type.parameterArray());
    if (places == null) {
      return null;
    }
    int count = type.parameterCount();
    MethodHandle spread =
        List.of(wanted).contains(Original.class)
            ? original.call().asType(type.generic()).asSpreader(Object[].class, count)
            : null;
    Bound bound = new Bound(patch, places, spread, ArgumentMatcher.zero(type.returnType()));
    return RUN.bindTo(bound).asCollector(Object[].class, count).asType(type);
  }

  private record Bound(Method patch, int[] places, MethodHandle original, Object zero) {
    Object run(Object[] arguments) throws Throwable {
      Object[] picked = ArgumentMatcher.pick(places, arguments);
      for (int i = 0; i < places.length; i++) {
        if (places[i] == ArgumentMatcher.ORIGINAL) {
          picked[i] = new Original(original, arguments);
        }
      }
      try {
        Object result = patch.invoke(null, picked);
        return result == null ? zero : result;
      } catch (InvocationTargetException thrown) {
        throw thrown.getCause();
      }
    }
  }
}
