package dev.retake.agent.world;

import android.os.SystemClock;
import dev.retake.port.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.json.JSONObject;

/**
 * A source that calls the app's listeners. A replay calls each as long after its step as it was.
 */
public abstract class PushingSource extends Source {
  /** How long an event waits for an app that is late to listen. */
  private static final long PATIENCE_MILLIS = 1000;

  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
  private final Reel reel;
  private final boolean hasClips;
  private final Runnable pump =
      new Runnable() {
        @Override
        public void run() {
          try {
            pushWhatIsDue();
          } catch (RuntimeException fault) {
            World.fault(stage, name, fault);
          }
        }
      };

  protected PushingSource(Stage stage, String name) {
    super(stage, name);
    reel = new Reel(stage.file(name + ".push"), stage.cue().step);
    hasClips = replays && reel.peek() != null;
  }

  /** The callback for a recorded event. */
  protected abstract Delivery deliveryOf(Clip clip);

  /** False when nobody listens for it. */
  protected boolean push(Clip clip) {
    List<Subscription> listening = subscribers(clip.key);
    int index = clip.data.optInt("to");
    if (index < listening.size()) {
      post(listening.get(index), deliveryOf(clip));
    }
    return index < listening.size();
  }

  @Override
  protected void cue() {
    if (hasClips) {
      stage.timer().removeCallbacks(pump);
      stage.timer().post(pump);
    }
  }

  protected final void post(Subscription to, Delivery delivery) {
    delivery.post(name, to);
  }

  /** It takes the place of an earlier one of the same listener and topic. */
  protected final void subscribe(Subscription subscription) {
    unsubscribe(subscription.listener, subscription.topic);
    subscriptions.add(subscription);
    cue();
  }

  /** Null stands for every listener, or every topic. */
  protected final void unsubscribe(Object listener, String topic) {
    for (Subscription one : subscriptions) {
      if ((listener == null || one.listener.equals(listener))
          && (topic == null || one.topic.equals(topic))) {
        one.ended = true;
        subscriptions.remove(one);
      }
    }
  }

  /** In the order of their coming. Null stands for every topic. */
  protected final List<Subscription> subscribers(String topic) {
    List<Subscription> found = new ArrayList<>();
    for (Subscription one : subscriptions) {
      if (topic == null || one.topic.equals(topic)) {
        found.add(one);
      }
    }
    return found;
  }

  /** Null for a listener that only another listener calls. A null topic stands for any. */
  protected final Subscription subscriptionOf(Object listener, String topic) {
    for (Subscription one : subscribers(topic)) {
      if (one.listener == listener) {
        return one;
      }
    }
    return null;
  }

  /** The app is being called, by its real source or by the agent. */
  protected final void heard(Subscription by, JSONObject data, byte[] blob) {
    if (stage.records) {
      int index = subscribers(by.topic).indexOf(by);
      Json.put(data, "to", index > 0 ? index : null);
      record("push", by.topic, data, blob);
      if (!Delivery.isRunning()
          && (!name.equals("broadcasts") || by.topic.startsWith("android."))) {
        // Hardware reaches a thread without a message of the app's, so no looper has seen this.
        stage.emit("schedule", "turn", name);
      }
    }
    if (by.once) {
      unsubscribe(by.listener, by.topic);
    }
  }

  private void pushWhatIsDue() {
    for (Clip clip = reel.peek(); clip != null; reel.next(), clip = reel.peek()) {
      Cue cue = stage.cue();
      long now = SystemClock.uptimeMillis();
      boolean isOfThisStep = clip.step == cue.step;
      if (clip.step > cue.step) {
        return;
      } else if (isOfThisStep && now < cue.due(clip)) {
        stage.timer().postAtTime(pump, cue.due(clip));
        return;
      } else if (push(clip)) {
        stage.tally(name);
      } else if (isOfThisStep && now < cue.due(clip) + PATIENCE_MILLIS) {
        stage.timer().postAtTime(pump, cue.due(clip) + PATIENCE_MILLIS);
        return;
      } else {
        stage.notice(name, "the app was not listening for some events of \"" + clip.key + "\"");
      }
    }
  }
}
