package dev.retake.agent.core;

import android.app.Application;
import android.os.Looper;
import android.os.Process;
import android.os.SystemClock;
import dev.retake.agent.direct.ActionPerformer;
import dev.retake.agent.input.InputPlayer;
import dev.retake.agent.observers.ActivitySnapshots;
import dev.retake.agent.observers.StringResourceObserver;
import dev.retake.agent.observers.ToastObserver;
import dev.retake.agent.observers.WatchList;
import dev.retake.agent.record.InputRecorder;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.screen.WindowTracker;
import dev.retake.agent.storage.AppDataArchive;
import dev.retake.agent.storage.StorageObserver;
import dev.retake.agent.util.MainThreadCaller;
import dev.retake.agent.util.RefusedException;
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
  /**
   * The oldest protocol that this agent speaks. An earlier host would store the passwords that the
   * agent tells it.
   */
  private static final int OLDEST_PROTOCOL = 4;

  private static final int NEWEST_PROTOCOL = 4;

  public final WindowTracker windows;
  public final ScreenReader screens;
  public final InputRecorder recorder;

  /** The streams of this process, or null when the host has no plan for them. */
  public final Streams streams;

  private final Port port;
  private final MainThreadCaller main;
  private final InputPlayer player;
  private final AppDataArchive data;
  private final ActionPerformer actions;

  private Agent(Application app, Port port) {
    this.port = port;
    JSONObject plan = port.plan();
    data = new AppDataArchive(app, plan == null ? new JSONObject() : plan);
    streams = plan == null ? null : Streams.open(app, port, plan);
    main = new MainThreadCaller(port);
    windows = new WindowTracker(app);
    screens =
        new ScreenReader(
            app, windows, streams == null ? null : new WatchList(streams.context, streams.network));
    recorder = new InputRecorder(port, windows, screens, streams == null ? null : streams.schedule);
    player = new InputPlayer(port, main, windows, recorder);
    actions = new ActionPerformer(port, main, windows, screens);
    if (streams != null) {
      streams.add(new ToastObserver(streams.context, screens.toasts(), screens.labeler()));
      streams.add(new StringResourceObserver(streams.context, screens.labeler()));
      Runnable flush =
          new Runnable() {
            @Override
            public void run() {
              screens.flushPreferences();
            }
          };
      streams.add(new StorageObserver(streams.context, flush));
    }
    if (streams != null && plan.optBoolean("restore")) {
      restore();
    }
    if (streams != null && plan.optBoolean("snapshots")) {
      app.registerActivityLifecycleCallbacks(new ActivitySnapshots(streams.context, screens));
    }
  }

  private void restore() {
    try {
      data.restore(streams.context.file("state.zip"));
    } catch (IOException failure) {
      port.announce(
          Json.of("event", "fault", "detail", "the state cannot be restored: " + failure));
    }
  }

  public static Agent start(Application app, Port port) {
    AtomicReference<InputRecorder> recorder = new AtomicReference<>();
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

  private static void reportCrashes(
      final Port port, final AtomicReference<InputRecorder> recorder) {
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
    } catch (RefusedException refusal) {
      answer = new Message(Json.of(refusal.kind, refusal.getMessage()));
    } catch (JSONException | IOException | RuntimeException bug) {
      String stack = Crashes.describe(Thread.currentThread(), bug).optString("stack");
      answer = new Message(Json.of("fault", "the agent failed: " + stack));
    }
    if (streams != null) {
      streams.reportReplayedCounts();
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
        return new Message(actions.act(request));
      case "frame":
        return port.frame(request.optInt("shrink", 1));
      case "send":
        player.play(request.getJSONArray("batch"));
        if (streams != null) {
          streams.schedule.flipper.pass("end of input");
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
        requireStreams().beginStep(request.getJSONObject("cue"));
        break;
      case "feed":
        requireStreams().feed(request.getJSONObject("feed"));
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

  private Streams requireStreams() {
    if (streams == null) {
      throw RefusedException.because("the app was started with no plan for its sources");
    }
    return streams;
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
