package dev.retake.agent.sources;

import android.hardware.Sensor;
import android.hardware.SensorEvent;
import android.hardware.SensorEventListener;
import android.hardware.SensorManager;
import android.hardware.TriggerEvent;
import android.hardware.TriggerEventListener;
import android.os.SystemClock;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.streams.CallbackSource;
import dev.retake.agent.streams.Delivery;
import dev.retake.agent.streams.FeedPlayer;
import dev.retake.agent.streams.RecordedEvent;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.streams.Subscription;
import dev.retake.agent.util.Reflection;
import dev.retake.port.Json;
import org.json.JSONArray;
import org.json.JSONObject;

/** Records and replays sensor events, by the sensor's type. */
public final class SensorSource extends CallbackSource {
  private static final String TRIGGER = "trigger ";

  private volatile FeedPlayer<Feed.Reading> fed;

  public SensorSource(StreamContext context) {
    super(context, "sensors");
  }

  @Override
  protected void before(Call call) {
    Sensor sensor = call.argument(Sensor.class);
    switch (call.hook.name) {
      case "registerListener":
      case "requestTriggerSensor":
        if (call.argument(0) != null && sensor != null) {
          listen(call, sensor);
        }
        break;
      case "unregisterListener":
      case "cancelTriggerSensor":
        if (call.argument(0) != null) {
          unsubscribe(call.argument(0), sensor == null ? null : topic(call.argument(0), sensor));
        }
        break;
      case "onSensorChanged":
        SensorEvent event = (SensorEvent) call.argument(0);
        if (event != null) {
          recordCallback(
              call, event.sensor, reading(event.values, event.timestamp, event.accuracy));
        }
        break;
      case "onTrigger":
        TriggerEvent trigger = (TriggerEvent) call.argument(0);
        recordCallback(call, trigger.sensor, reading(trigger.values, trigger.timestamp, 0));
        break;
      case "onAccuracyChanged":
        recordCallback(call, sensor, Json.of("accuracy", call.argument(1)));
        break;
      default:
        break;
    }
  }

  /**
   * Has the app find the sensors that it found in the recording. One that this device lacks is made
   * by reflection. See {@code Sensor#mType} in
   * frameworks/base/core/java/android/hardware/Sensor.java.
   */
  @Override
  protected void after(Call call) {
    if (!call.hook.name.equals("getDefaultSensor")) {
      return;
    }
    String key = "has " + call.argument(0);
    record("answer", key, Json.of("has", call.result() != null), null);
    RecordedEvent event = replays ? answers.current(key) : null;
    if (event != null && !event.data.optBoolean("has")) {
      call.answer(null);
    } else if (event != null && call.result() == null) {
      Sensor sensor = Reflection.construct(Sensor.class);
      Reflection.write(sensor, "mType", call.argument(0));
      call.answer(sensor);
    }
  }

  @Override
  protected void onFeed(Feed feed) {
    if (!(feed instanceof Feed.Sensors)) {
      return;
    }
    if (fed != null) {
      fed.stop();
    }
    fed =
        new FeedPlayer<Feed.Reading>(context, ((Feed.Sensors) feed).readings) {
          @Override
          protected void play(Feed.Reading reading) {
            for (Subscription one : subscribers(Long.toString(reading.sensor))) {
              post(
                  one,
                  delivery(
                      Json.of(
                          "values",
                          reading.values,
                          "accuracy",
                          SensorManager.SENSOR_STATUS_ACCURACY_HIGH)));
            }
          }
        };
    if (!subscribers(null).isEmpty()) {
      fed.start();
    }
  }

  @Override
  protected Delivery deliveryOf(RecordedEvent event) {
    return delivery(event.data);
  }

  private void listen(Call call, Sensor sensor) {
    Subscription subscription =
        new Subscription(call, call.argument(0), topic(call.argument(0), sensor), sensor, null);
    subscription.once = call.hook.name.equals("requestTriggerSensor");
    subscribe(subscription);
    if (replays) {
      call.answer(true);
    } else if (fed != null) {
      fed.start();
    }
  }

  private void recordCallback(Call call, Sensor sensor, JSONObject data) {
    Subscription by =
        sensor == null ? null : subscriptionOf(call.receiver, topic(call.receiver, sensor));
    if (by != null) {
      recordCallback(by, data, null);
    }
  }

  private static String topic(Object listener, Sensor sensor) {
    return (listener instanceof TriggerEventListener ? TRIGGER : "") + sensor.getType();
  }

  private static JSONObject reading(float[] values, long timestamp, int accuracy) {
    JSONArray numbers = new JSONArray();
    for (float value : values) {
      // As text, since JSON has no number that is not finite.
      numbers.put(Float.toString(value));
    }
    return Json.of(
        "values",
        numbers,
        "accuracy",
        accuracy,
        "age",
        SystemClock.elapsedRealtimeNanos() - timestamp);
  }

  private static Delivery delivery(final JSONObject data) {
    final long timestamp = SystemClock.elapsedRealtimeNanos() - data.optLong("age");
    return new Delivery() {
      @Override
      protected void deliver(Subscription to) {
        JSONArray numbers = data.optJSONArray("values");
        if (numbers == null) {
          ((SensorEventListener) to.listener)
              .onAccuracyChanged((Sensor) to.origin, data.optInt("accuracy"));
        } else if (to.topic.startsWith(TRIGGER)) {
          TriggerEvent event = Reflection.construct(TriggerEvent.class, numbers.length());
          fill(event.values, numbers);
          event.sensor = (Sensor) to.origin;
          event.timestamp = timestamp;
          ((TriggerEventListener) to.listener).onTrigger(event);
        } else {
          SensorEvent event = Reflection.construct(SensorEvent.class, numbers.length());
          fill(event.values, numbers);
          event.sensor = (Sensor) to.origin;
          event.timestamp = timestamp;
          event.accuracy = data.optInt("accuracy");
          ((SensorEventListener) to.listener).onSensorChanged(event);
        }
      }
    };
  }

  private static void fill(float[] values, JSONArray numbers) {
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) numbers.optDouble(i);
    }
  }
}
