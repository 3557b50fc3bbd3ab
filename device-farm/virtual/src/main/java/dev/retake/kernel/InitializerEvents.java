package dev.retake.kernel;

import java.util.function.Consumer;

/** Tells a listener of each watched class as its static initializer ends. */
public final class InitializerEvents {
  private static volatile Consumer<Class<?>> listener;

  private InitializerEvents() {}

  public static void listen(Consumer<Class<?>> listener) {
    InitializerEvents.listener = listener;
  }

  public static void done(Class<?> type) {
    if (listener != null) {
      listener.accept(type);
    }
  }
}
