package dev.retake.agent.streams;

import android.os.Build;
import android.os.Handler;
import android.os.Looper;
import android.os.Message;
import dev.retake.agent.hooks.Call;
import java.util.concurrent.Executor;

/** A listener of the app's, with what it listens to and where it wants to be called. */
public final class Subscription {
  public final Object listener;
  public final String topic;

  /** The object that it listens through, such as a sensor or a camera. */
  public final Object origin;

  /** Whether it ends with its first event. */
  public boolean once;

  volatile boolean ended;

  private Executor executor;
  private Handler handler;

  /**
   * Makes a subscription that is called on the executor, handler or looper among the call's
   * arguments, or else on the default.
   */
  public Subscription(Call call, Object listener, String topic, Object origin, Looper byDefault) {
    this.listener = listener;
    this.topic = topic;
    this.origin = origin;
    executor = call.argument(Executor.class);
    handler = call.argument(Handler.class);
    if (handler == null) {
      Looper looper = call.argument(Looper.class) == null ? byDefault : call.argument(Looper.class);
      handler = new Handler(looper == null ? Looper.getMainLooper() : looper);
    }
  }

  /** Makes a subscription that is called on the main thread. */
  public Subscription(Object listener, String topic, Object origin) {
    this.listener = listener;
    this.topic = topic;
    this.origin = origin;
    handler = new Handler(Looper.getMainLooper());
  }

  void post(Runnable delivery) {
    if (executor == null) {
      Message message = Message.obtain(handler, delivery);
      // Its recorded time has any wait for a frame in it already.
      if (Build.VERSION.SDK_INT >= 22) {
        message.setAsynchronous(true);
      }
      handler.sendMessage(message);
    } else {
      executor.execute(delivery);
    }
  }
}
