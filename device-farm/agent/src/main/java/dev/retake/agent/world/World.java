package dev.retake.agent.world;

import android.app.Application;
import android.util.Log;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hooks;
import dev.retake.agent.hooks.Listener;
import dev.retake.agent.network.Network;
import dev.retake.agent.schedule.Schedule;
import dev.retake.agent.streams.Broadcasts;
import dev.retake.agent.streams.Cameras;
import dev.retake.agent.streams.Content;
import dev.retake.agent.streams.Intents;
import dev.retake.agent.streams.Locations;
import dev.retake.agent.streams.Microphone;
import dev.retake.agent.streams.Randomness;
import dev.retake.agent.streams.Sensors;
import dev.retake.agent.streams.Services;
import dev.retake.agent.streams.SharedFiles;
import dev.retake.agent.streams.WallClock;
import dev.retake.port.Crashes;
import dev.retake.port.Port;
import java.util.LinkedHashMap;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONObject;

/** Hands each intercepted call to the source that it belongs to, as the host's plan says. */
public final class World implements Listener {
  public final Stage stage;
  public final Schedule schedule;

  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final Port port;

  private World(Application app, Port port, JSONObject plan) {
    this.port = port;
    stage = new Stage(app, port, plan);
    schedule = new Schedule(stage);
    WallClock clock = new WallClock(stage);
    Source[] all = {
      clock,
      new Randomness(stage),
      new Sensors(stage),
      new Locations(stage, clock),
      new Cameras(stage),
      new Microphone(stage),
      new Network(stage),
      new Intents(stage),
      new Broadcasts(stage),
      new Services(stage),
      new Content(stage),
      new SharedFiles(stage),
      schedule
    };
    for (Source source : all) {
      add(source);
    }
  }

  /** Only before the app's own code runs. */
  public void add(Source source) {
    sources.put(source.name, source);
  }

  /** It must be called on the main thread, before the app's own code runs. */
  public static World open(Application app, Port port, JSONObject plan) {
    World world = new World(app, port, plan);
    if (world.stage.records) {
      world.stage.emit("process", "start", "");
    }
    world.tell(null);
    JSONArray feeds = plan.optJSONArray("feeds");
    for (int i = 0; feeds != null && i < feeds.length(); i++) {
      world.tell(feeds.optJSONObject(i));
    }
    Hooks.setListener(world);
    return world;
  }

  /** Returns once the step may begin. */
  public void cue(final JSONObject cue) {
    schedule.awaitEarlierSteps(port, cue.optInt("step"));
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            stage.setCue(new Cue(cue));
            tell(null);
          }
        });
  }

  public void feed(final JSONObject feed) {
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            tell(feed);
          }
        });
  }

  public void report() {
    stage.emitTallies();
  }

  /** What has been requested, for a snapshot. */
  public String requests() {
    return ((Network) sources.get("network")).requests();
  }

  @Override
  public void before(Call call) {
    Source source = sources.get(call.hook.stream);
    try {
      if (source != null) {
        source.before(call);
      }
    } catch (Exception fault) {
      failed(call, fault);
    }
  }

  @Override
  public void after(Call call) {
    Source source = sources.get(call.hook.stream);
    try {
      if (source != null) {
        source.after(call);
      }
    } catch (Exception fault) {
      failed(call, fault);
    }
  }

  @Override
  public void failed(Call call, Throwable fault) {
    fault(stage, call.hook.stream, fault);
  }

  /** The app goes on with the real source, and the report says so. */
  public static void fault(Stage stage, String stream, Throwable fault) {
    Log.e("Retake", Crashes.describe(Thread.currentThread(), fault).optString("stack"), fault);
    stage.notice(stream, "a hook failed with " + fault);
  }

  /** Of a feed, or for null of the latest cue. */
  private void tell(JSONObject feed) {
    for (Source source : sources.values()) {
      try {
        if (feed == null) {
          source.cue();
        } else {
          source.feed(feed.optString("feed"), feed);
        }
      } catch (Exception fault) {
        fault(stage, source.name, fault);
      }
    }
  }
}
