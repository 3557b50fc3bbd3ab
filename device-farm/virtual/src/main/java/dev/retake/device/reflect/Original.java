package dev.retake.device.reflect;

import java.lang.invoke.MethodHandle;

/** Wraps the call that a {@link Replaces} method has taken the place of. */
public final class Original {
  private final MethodHandle spread;
  private final Object[] arguments;

  public Original(MethodHandle spread, Object[] arguments) {
    this.spread = spread;
    this.arguments = arguments;
  }

  /** Returns the caller's arguments, after the receiver if there is one. */
  public Object[] arguments() {
    return arguments;
  }

  /** Runs the replaced method after all, with the caller's arguments. */
  public Object call() throws Throwable {
    return (Object) spread.invokeExact(arguments);
  }
}
