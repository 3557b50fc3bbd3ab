package dev.retake.agent.direct;

import android.animation.ValueAnimator;
import android.os.SystemClock;
import dev.retake.agent.MainThread;
import dev.retake.agent.Reflect;
import dev.retake.agent.Refusal;
import dev.retake.agent.screen.Screen;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.screen.Windows;
import dev.retake.port.Json;
import dev.retake.port.Port;
import java.util.concurrent.Callable;
import org.json.JSONArray;
import org.json.JSONObject;

/** An explorer's action: it is done, the app comes to rest, and the screen is read. */
public final class Actor {
  private static final long WORK_LIMIT_MILLIS = 5000;
  private static final long WORK_POLL_MILLIS = 100;

  private final Port port;
  private final MainThread main;
  private final Windows windows;
  private final ScreenReader screens;
  private final Workers workers = new Workers();
  private Screen latest;

  public Actor(Port port, MainThread main, Windows windows, ScreenReader screens) {
    this.port = port;
    this.main = main;
    this.windows = windows;
    this.screens = screens;
  }

  public JSONObject act(JSONObject request) {
    JSONObject direct = request.optJSONObject("direct");
    if (request.optBoolean("still")) {
      Reflect.run(ValueAnimator.class, null, "setDurationScale", 0f);
    }
    if (direct != null) {
      // As with input, the app has only a few seconds for it, and what it throws is its crash.
      port.inject(task(direct));
    }
    long quiet = request.optLong("quiet");
    long limit = request.optLong("limit");
    windows.settle(port, quiet, limit);
    if (awaitWork()) {
      windows.settle(port, quiet, limit);
    }
    return main.call(
        new Callable<JSONObject>() {
          @Override
          public JSONObject call() {
            latest = screens.read();
            JSONObject sight = Json.of("screen", latest.json, "input_types", latest.inputTypes());
            Json.put(sight, "activities", new JSONArray(windows.createdActivities()));
            return sight;
          }
        });
  }

  private Runnable task(final JSONObject direct) {
    JSONObject node = direct.optJSONObject("node");
    final Screen.Place place =
        node == null || latest == null
            ? null
            : latest.at(node.optInt("window"), node.optInt("node"));
    if (node != null && place == null) {
      throw Refusal.because("the screen has no such node");
    }
    return new Runnable() {
      @Override
      public void run() {
        if (place == null) {
          Callbacks.call(windows.resumedActivity(), direct.optString("verb"));
        } else {
          Handlers.call(place, direct);
        }
      }
    };
  }

  /** Returns whether there was any. */
  private boolean awaitWork() {
    long began = SystemClock.uptimeMillis();
    boolean waited = false;
    for (Thread busy = workers.busy(); busy != null; busy = workers.busy()) {
      if (SystemClock.uptimeMillis() < began + WORK_LIMIT_MILLIS) {
        port.sleepUntil(SystemClock.uptimeMillis() + WORK_POLL_MILLIS);
      } else {
        workers.giveUpOn(busy);
      }
      waited = true;
    }
    return waited;
  }
}
