package dev.retake.device.reflect;

import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Calls the framework with arguments given by name. Its hidden methods gain, lose and reorder
 * parameters in each release, but keep their names. A parameter that is not given gets zero, false
 * or null, and an argument that this release does not take is left out.
 */
public final class NamedArguments {
  private record CallKey(Class<?> type, String method, List<Object> names) {}

  /** Holds a method and, for each of its parameters, the place of its argument or -1. */
  private record Overload(Executable code, int[] places) {
    long matched() {
      return Arrays.stream(places).filter(place -> place >= 0).count();
    }
  }

  private static final String CONSTRUCTOR = "<init>";
  private static final Map<CallKey, Overload> OVERLOADS = new ConcurrentHashMap<>();

  private NamedArguments() {}

  /**
   * Calls a method. A target that is a class stands for its static methods. Names and values
   * alternate.
   */
  public static Object call(Object target, String method, Object... arguments) {
    return run(
        target instanceof Class<?> type ? type : target.getClass(), method, target, arguments);
  }

  /** Calls {@code obtain} where the class has that, and otherwise a constructor. */
  public static <T> T make(Class<T> type, Object... arguments) {
    boolean pooled = !overloads(type, "obtain").isEmpty();
    return type.cast(run(type, pooled ? "obtain" : CONSTRUCTOR, null, arguments));
  }

  private static Object run(Class<?> type, String method, Object target, Object[] arguments) {
    List<Object> names = new ArrayList<>();
    for (int i = 0; i < arguments.length; i += 2) {
      names.add(arguments[i]);
    }
    Overload overload =
        OVERLOADS.computeIfAbsent(new CallKey(type, method, names), NamedArguments::bind);
    Class<?>[] types = overload.code.getParameterTypes();
    Object[] values = new Object[types.length];
    Arrays.setAll(
        values,
        i ->
            overload.places[i] < 0
                ? ArgumentMatcher.zero(types[i])
                : arguments[2 * overload.places[i] + 1]);
    return HiddenApi.invoke(overload.code, target, values);
  }

  /** Returns the overload that takes the most of the names, and then the shortest. */
  private static Overload bind(CallKey key) {
    Overload best =
        overloads(key.type, key.method).stream()
            .map(
                code ->
                    new Overload(
                        code,
                        Stream.of(ParameterNames.of(code)).mapToInt(key.names::indexOf).toArray()))
            .max(
                Comparator.comparingLong(Overload::matched)
                    .thenComparingInt(it -> -it.places.length))
            .orElseThrow(() -> new IllegalStateException("this framework has no " + key));
    best.code.setAccessible(true);
    return best;
  }

  private static List<Executable> overloads(Class<?> type, String method) {
    boolean constructs = method.equals(CONSTRUCTOR);
    Executable[] all = constructs ? type.getDeclaredConstructors() : type.getDeclaredMethods();
    // Instrumenting gives each class a constructor that takes nothing and does nothing.
    return Stream.of(all)
        .filter(it -> constructs ? it.getParameterCount() > 0 : it.getName().equals(method))
        .toList();
  }
}
