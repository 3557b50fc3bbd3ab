package dev.retake.agent;

import android.app.Application;
import android.os.Looper;
import android.os.Process;
import android.os.SystemClock;
import dev.retake.agent.direct.Actor;
import dev.retake.agent.input.InputPlayer;
import dev.retake.agent.record.Recorder;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.screen.Windows;
import dev.retake.agent.streams.Strings;
import dev.retake.agent.streams.Toasts;
import dev.retake.agent.world.AppData;
import dev.retake.agent.world.Snapshots;
import dev.retake.agent.world.StoredData;
import dev.retake.agent.world.Watched;
import dev.retake.agent.world.World;
import dev.retake.port.Crashes;
import dev.retake.port.Json;
import dev.retake.port.Message;
import dev.retake.port.Port;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.json.JSONException;
import org.json.JSONObject;

/** Answers the host's requests. It observes and acts; all matching and judging is the host's. */
public final class Agent implements Port.Server {
  /** An earlier host would store the passwords that this agent tells it. */
  private static final int OLDEST_PROTOCOL = 4;

  private static final int NEWEST_PROTOCOL = 4;

  public final Windows windows;
  public final ScreenReader screens;
  public final Recorder recorder;

  /** Null when the host has no plan for it. */
  public final World world;

  private final Port port;
  private final MainThread main;
  private final InputPlayer player;
  private final AppData data;
  private final Actor actor;

  private Agent(Application app, Port port) {
    this.port = port;
    JSONObject plan = port.plan();
    data = new AppData(app, plan == null ? new JSONObject() : plan);
    world = plan == null ? null : World.open(app, port, plan);
    main = new MainThread(port);
    windows = new Windows(app);
    screens = new ScreenReader(app, windows, world == null ? null : new Watched(world));
    recorder = new Recorder(port, windows, screens, world);
    player = new InputPlayer(port, main, windows, recorder);
    actor = new Actor(port, main, windows, screens);
    if (world != null) {
      world.add(new Toasts(world.stage, screens.toasts(), screens.labels()));
      world.add(new Strings(world.stage, screens.labels()));
      Runnable flush =
          new Runnable() {
            @Override
            public void run() {
              screens.flushPreferences();
            }
          };
      world.add(new StoredData(world.stage, flush));
    }
    if (world != null && plan.optBoolean("restore")) {
      restore();
    }
    if (world != null && plan.optBoolean("snapshots")) {
      app.registerActivityLifecycleCallbacks(new Snapshots(world.stage, screens));
    }
  }

  private void restore() {
    try {
      data.restore(world.stage.file("state.zip"));
    } catch (IOException failure) {
      port.announce(
          Json.of("event", "fault", "detail", "the state cannot be restored: " + failure));
    }
  }

  public static Agent start(Application app, Port port) {
    AtomicReference<Recorder> recorder = new AtomicReference<>();
    reportCrashes(port, recorder);
    Agent agent = new Agent(app, port);
    recorder.set(agent.recorder);
    port.serve(agent);
    JSONObject hello = Json.of("event", "hello", "pid", Process.myPid());
    Json.put(hello, "oldest", OLDEST_PROTOCOL);
    Json.put(hello, "newest", NEWEST_PROTOCOL);
    port.announce(hello);
    return agent;
  }

  private static void reportCrashes(final Port port, final AtomicReference<Recorder> recorder) {
    final Thread.UncaughtExceptionHandler system = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler(
        new Thread.UncaughtExceptionHandler() {
          @Override
          public void uncaughtException(Thread thread, Throwable thrown) {
            if (recorder.get() != null && thread == Looper.getMainLooper().getThread()) {
              recorder.get().beforeCrash();
            }
            JSONObject crash = Crashes.describe(thread, thrown);
            port.announce(
                Json.of("event", "crash", "crash", crash, "time", SystemClock.uptimeMillis()));
            system.uncaughtException(thread, thrown);
          }
        });
  }

  @Override
  public Message answer(JSONObject request) {
    Message answer;
    try {
      answer = perform(request);
    } catch (Refusal refusal) {
      answer = new Message(Json.of(refusal.kind, refusal.getMessage()));
    } catch (JSONException | IOException | RuntimeException bug) {
      String stack = Crashes.describe(Thread.currentThread(), bug).optString("stack");
      answer = new Message(Json.of("fault", "the agent failed: " + stack));
    }
    if (world != null) {
      world.report();
    }
    Json.put(answer.json, "time", SystemClock.uptimeMillis());
    Json.put(answer.json, "changed", windows.lastChange());
    return answer;
  }

  private Message perform(JSONObject request) throws JSONException, IOException {
    switch (request.getString("op")) {
      case "start":
        start(request.getBoolean("record"));
        break;
      case "screen":
        return new Message(Json.of("screen", screen()));
      case "act":
        return new Message(actor.act(request));
      case "frame":
        return port.frame(request.optInt("shrink", 1));
      case "send":
        player.play(request.getJSONArray("batch"));
        if (world != null) {
          world.schedule.flip.pass("end of input");
        }
        break;
      case "advance":
        if (request.getString("until").equals("time")) {
          port.sleepUntil(request.getLong("time"));
        } else {
          windows.settle(port, request.getLong("quiet"), request.getLong("limit"));
        }
        break;
      case "cue":
        requireWorld().cue(request.getJSONObject("cue"));
        break;
      case "feed":
        requireWorld().feed(request.getJSONObject("feed"));
        break;
      case "save_state":
        port.runOnMain(
            new Runnable() {
              @Override
              public void run() {
                screens.flushPreferences();
              }
            });
        return new Message(new JSONObject(), data.save());
      default:
        throw new JSONException("unknown request " + request);
    }
    return new Message(new JSONObject());
  }

  private World requireWorld() {
    if (world == null) {
      throw Refusal.because("the app was started with no plan for its sources");
    }
    return world;
  }

  private void start(boolean record) {
    if (record) {
      port.runOnMain(
          new Runnable() {
            @Override
            public void run() {
              recorder.start();
            }
          });
    }
  }

  private JSONObject screen() {
    return main.call(
        new Callable<JSONObject>() {
          @Override
          public JSONObject call() {
            return screens.read().json;
          }
        });
  }
}
