package dev.retake.device.reflect;

import java.lang.reflect.Array;
import java.util.stream.Stream;

/**
 * Matches a method of ours to one of Android's hidden ones. Those take many arguments, and more in
 * each release, so ours names only the ones that it needs, in their order.
 */
public final class ArgumentMatcher {
  /** Marks the place of an {@link Original}, which is none of the caller's arguments. */
  public static final int ORIGINAL = -1;

  private ArgumentMatcher() {}

  /**
   * Returns for each wanted type the index of the next offered argument that fits, or null if one
   * is missing.
   */
  public static int[] select(Class<?>[] wanted, Class<?>[] offered) {
    int[] exact = find(wanted, offered);
    // Many flags were ints before they became longs.
    Stream<Class<?>> narrow = Stream.of(wanted).map(type -> type == long.class ? int.class : type);
    return exact != null ? exact : find(narrow.toArray(Class<?>[]::new), offered);
  }

  private static int[] find(Class<?>[] wanted, Class<?>[] offered) {
    int[] places = new int[wanted.length];
    int next = 0;
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i] == Original.class) {
        places[i] = ORIGINAL;
        continue;
      }
      while (next < offered.length && !wanted[i].isAssignableFrom(offered[next])) {
        next++;
      }
      if (next == offered.length) {
        return null;
      }
      places[i] = next++;
    }
    return places;
  }

  public static Object[] pick(int[] places, Object[] arguments) {
    Object[] picked = new Object[places.length];
    for (int i = 0; i < places.length; i++) {
      picked[i] = places[i] == ORIGINAL ? null : arguments[places[i]];
    }
    return picked;
  }

  /** Returns the type's default value: zero, false or null. */
  public static Object zero(Class<?> type) {
    return type.isPrimitive() && type != void.class
        ? Array.get(Array.newInstance(type, 1), 0)
        : null;
  }
}
