package dev.retake.kernel;

import java.util.function.Consumer;

/** Hears of each watched class as its static initializer ends. */
public final class Initializers {
  private static volatile Consumer<Class<?>> listener;

  private Initializers() {}

  public static void listen(Consumer<Class<?>> listener) {
    Initializers.listener = listener;
  }

  public static void done(Class<?> type) {
    if (listener != null) {
      listener.accept(type);
    }
  }
}
