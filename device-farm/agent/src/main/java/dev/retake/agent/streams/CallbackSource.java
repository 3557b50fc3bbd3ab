package dev.retake.agent.streams;

import android.os.SystemClock;
import dev.retake.port.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.json.JSONObject;

/**
 * A source that calls the app's listeners. A replay calls each as long after its step as it was.
 */
public abstract class CallbackSource extends Source {
  /** How long an event waits for an app that is late to listen. */
  private static final long LATE_LISTENER_MILLIS = 1000;

  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
  private final EventReader events;
  private final boolean hasEvents;
  private final Runnable pushTask =
      new Runnable() {
        @Override
        public void run() {
          try {
            pushWhatIsDue();
          } catch (RuntimeException fault) {
            context.reportFault(name, fault);
          }
        }
      };

  protected CallbackSource(StreamContext context, String name) {
    super(context, name);
    events = new EventReader(context.file(name + ".push"), context.marker().step);
    hasEvents = replays && events.peek() != null;
  }

  /** Returns the callback for a recorded event. */
  protected abstract Delivery deliveryOf(RecordedEvent event);

  /** Posts a recorded event to its listener, and returns false when nobody listens for it. */
  protected boolean push(RecordedEvent event) {
    List<Subscription> listening = subscribers(event.key);
    int index = event.data.optInt("to");
    if (index < listening.size()) {
      post(listening.get(index), deliveryOf(event));
    }
    return index < listening.size();
  }

  @Override
  protected void onStepStart() {
    if (hasEvents) {
      context.timer().removeCallbacks(pushTask);
      context.timer().post(pushTask);
    }
  }

  protected final void post(Subscription to, Delivery delivery) {
    delivery.post(name, to);
  }

  /** Adds a subscription, in the place of an earlier one of the same listener and topic. */
  protected final void subscribe(Subscription subscription) {
    unsubscribe(subscription.listener, subscription.topic);
    subscriptions.add(subscription);
    onStepStart();
  }

  /** Ends subscriptions. Null stands for every listener, or every topic. */
  protected final void unsubscribe(Object listener, String topic) {
    for (Subscription one : subscriptions) {
      if ((listener == null || one.listener.equals(listener))
          && (topic == null || one.topic.equals(topic))) {
        one.ended = true;
        subscriptions.remove(one);
      }
    }
  }

  /** Returns a topic's subscriptions, oldest first. Null stands for every topic. */
  protected final List<Subscription> subscribers(String topic) {
    List<Subscription> found = new ArrayList<>();
    for (Subscription one : subscriptions) {
      if (topic == null || one.topic.equals(topic)) {
        found.add(one);
      }
    }
    return found;
  }

  /**
   * Returns a listener's subscription, or null for a listener that only another listener calls. A
   * null topic stands for any.
   */
  protected final Subscription subscriptionOf(Object listener, String topic) {
    for (Subscription one : subscribers(topic)) {
      if (one.listener == listener) {
        return one;
      }
    }
    return null;
  }

  /** Records that the app is being called, by its real source or by the agent. */
  protected final void recordCallback(Subscription by, JSONObject data, byte[] blob) {
    if (context.records) {
      int index = subscribers(by.topic).indexOf(by);
      Json.put(data, "to", index > 0 ? index : null);
      record("push", by.topic, data, blob);
      if (!Delivery.isRunning()
          && (!name.equals("broadcasts") || by.topic.startsWith("android."))) {
        // Hardware reaches a thread without a message of the app's, so no looper has seen this.
        context.emit("schedule", "turn", name);
      }
    }
    if (by.once) {
      unsubscribe(by.listener, by.topic);
    }
  }

  private void pushWhatIsDue() {
    for (RecordedEvent event = events.peek(); event != null; events.next(), event = events.peek()) {
      StepMarker marker = context.marker();
      long now = SystemClock.uptimeMillis();
      boolean isOfThisStep = event.step == marker.step;
      if (event.step > marker.step) {
        return;
      } else if (isOfThisStep && now < marker.due(event)) {
        context.timer().postAtTime(pushTask, marker.due(event));
        return;
      } else if (push(event)) {
        context.countReplayed(name);
      } else if (isOfThisStep && now < marker.due(event) + LATE_LISTENER_MILLIS) {
        context.timer().postAtTime(pushTask, marker.due(event) + LATE_LISTENER_MILLIS);
        return;
      } else {
        context.notice(name, "the app was not listening for some events of \"" + event.key + "\"");
      }
    }
  }
}
