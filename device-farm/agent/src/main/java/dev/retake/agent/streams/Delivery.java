package dev.retake.agent.streams;

import dev.retake.port.SourceCallback;

/** A callback that the agent makes in a source's place. What the app throws in it is the app's. */
public abstract class Delivery implements Runnable, SourceCallback {
  private static final ThreadLocal<Delivery> RUNNING = new ThreadLocal<>();

  private String stream;
  private Subscription to;

  /** Returns whether this thread is in a delivery. */
  public static boolean isRunning() {
    return RUNNING.get() != null;
  }

  protected abstract void deliver(Subscription to);

  public final String stream() {
    return stream;
  }

  final void post(String stream, Subscription to) {
    this.stream = stream;
    this.to = to;
    to.post(this);
  }

  @Override
  public final void run() {
    if (!to.ended) {
      RUNNING.set(this);
      try {
        deliver(to);
      } finally {
        RUNNING.remove();
      }
    }
  }
}
