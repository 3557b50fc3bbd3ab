package dev.retake.agent.hooks;

/** One intercepted call or callback. Primitive values are boxed in their own wrappers. */
public final class Call {
  public final Hook hook;

  /** The object that is called, or null for a static method. */
  public final Object receiver;

  /** Whether this is a callback that {@link Hooks#deliver} made. */
  public final boolean delivered;

  /** A slot in which the listener may carry something from before the call to after it. */
  public Object tag;

  private final Object[] arguments;
  private final Hooks.ThreadState thread;
  private final Call enclosing;

  /** The listener to tell, or null when the call passes straight through. */
  private final Listener listener;

  private boolean settled;
  private Object result;
  private Throwable thrown;
  private long startNanos;
  private long durationNanos;

  Call(
      Hook hook, Object receiver, Object[] arguments, Hooks.ThreadState thread, Listener listener) {
    this.hook = hook;
    this.receiver = receiver;
    this.arguments = arguments;
    this.thread = thread;
    this.listener = listener;
    enclosing = thread.innermost;
    delivered = thread.delivering == hook;
  }

  public Object argument(int index) {
    return arguments[index];
  }

  /** Returns the first argument of this type, or null. */
  public <T> T argument(Class<T> type) {
    for (Object argument : arguments) {
      if (type.isInstance(argument)) {
        return type.cast(argument);
      }
    }
    return null;
  }

  /** Gives the real method another argument, of the parameter's type. */
  public void setArgument(int index, Object value) {
    arguments[index] = value;
  }

  public Object result() {
    return result;
  }

  /** Returns the exception that the call ends with, or null. */
  public Throwable thrown() {
    return thrown;
  }

  /** Makes the call return this, of the method's return type, or null for a void method. */
  public void answer(Object value) {
    settled = true;
    result = value;
    thrown = null;
  }

  /** Makes the call throw this. */
  public void fail(Throwable exception) {
    settled = true;
    result = null;
    thrown = exception;
  }

  /** Returns when the real method was entered, or would have been, by {@link System#nanoTime}. */
  public long startNanos() {
    return startNanos;
  }

  /**
   * Returns how long the real method took, without the listener's own time. Zero if it did not run.
   */
  public long durationNanos() {
    return durationNanos;
  }

  /** Returns the intercepted call that this one is made from, on the same thread, or null. */
  public Call enclosing() {
    return enclosing;
  }

  Call start() {
    notifyListener(true);
    startNanos = System.nanoTime();
    thread.delivering = null;
    thread.innermost = this;
    return this;
  }

  /** Tells a stub whether to run the real method. */
  public boolean proceeds() {
    return !settled;
  }

  /** Takes the real method's result from a stub. */
  public void returned(Object value) {
    durationNanos = System.nanoTime() - startNanos;
    answer(value);
  }

  /** Takes the real method's exception from a stub. */
  public void threw(Throwable exception) {
    durationNanos = System.nanoTime() - startNanos;
    fail(exception);
  }

  /** Ends the call for a stub, and returns its result or throws its exception. */
  public Object finish() throws Throwable {
    thread.innermost = enclosing;
    notifyListener(false);
    if (thrown != null) {
      throw thrown;
    }
    return result;
  }

  private void notifyListener(boolean before) {
    if (listener == null) {
      return;
    }
    thread.inListener = true;
    try {
      if (before) {
        listener.before(this);
      } else {
        listener.after(this);
      }
    } catch (RuntimeException | Error fault) {
      listener.failed(this, fault);
    } finally {
      thread.inListener = false;
    }
  }
}
