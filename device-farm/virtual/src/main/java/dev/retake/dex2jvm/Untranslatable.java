package dev.retake.dex2jvm;

import java.util.function.Consumer;

/**
 * Reports app code that could not be translated, when it is reached. It is never the app's fault.
 */
public final class Untranslatable extends Error {
  private static final long serialVersionUID = 1L;

  private static volatile Consumer<String> listener = reason -> {};

  private Untranslatable(String reason) {
    super(reason);
  }

  /** Sets who hears of each one before it is thrown, since the app may catch it. */
  public static void setListener(Consumer<String> newListener) {
    listener = newListener;
  }

  /** Tells the listener and throws. It has a result only so that callers can end with a throw. */
  public static Error raise(String reason) {
    listener.accept(reason);
    throw new Untranslatable(reason);
  }
}
