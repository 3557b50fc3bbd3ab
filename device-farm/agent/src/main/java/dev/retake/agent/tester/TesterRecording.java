package dev.retake.agent.tester;

import android.app.Activity;
import android.app.Application;
import android.content.res.Configuration;
import android.os.Build;
import android.os.SystemClock;
import android.util.DisplayMetrics;
import dev.retake.agent.core.Agent;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.storage.AppDataArchive;
import dev.retake.agent.streams.Source;
import dev.retake.agent.util.ActivityLifecycleAdapter;
import dev.retake.agent.util.RefusedException;
import dev.retake.port.Json;
import dev.retake.port.Message;
import java.io.File;
import java.io.IOException;
import java.util.Locale;
import org.json.JSONObject;

/**
 * One recording with no host. It notes what a host would have done to the device, as it happens.
 */
final class TesterRecording extends ActivityLifecycleAdapter implements FilePort.Listener {
  /** The version of the file's format, which the server checks. */
  private static final int VERSION = 1;

  /**
   * How soon after sending an intent an app must leave the screen to count as having opened another
   * app.
   */
  private static final long INTENT_MILLIS = 3000;

  final File file;

  private final Application app;
  private final FilePort port;
  private final Agent agent;
  private final SettledScreenRecorder settledScreens;

  private int startedActivities;
  private boolean awaitsLaunch = true;
  private volatile long lastIntent = -INTENT_MILLIS;
  private Configuration configuration;

  /** Starts recording. It must be called before the app's own code runs. */
  TesterRecording(Application app, File file, JSONObject plan) throws IOException {
    this.app = app;
    this.file = file;
    configuration = new Configuration(app.getResources().getConfiguration());
    port = new FilePort(file, plan);
    String unsaved = null;
    byte[] state = new byte[0];
    try {
      state = new AppDataArchive(app, plan).save();
    } catch (RefusedException tooLarge) {
      unsaved = tooLarge.getMessage() + ", so a replay begins with none";
    }
    port.announce(new Message(beginning(), state));
    port.announce(Json.of("event", "act", "time", SystemClock.uptimeMillis()));
    agent = Agent.start(app, port);
    if (unsaved != null) {
      agent.streams.context.notice("process", unsaved);
    }
    agent.streams.add(new EditorActions());
    agent.recorder.start();
    settledScreens = new SettledScreenRecorder(port, agent);
    port.listen(this);
    app.registerActivityLifecycleCallbacks(this);
  }

  void end() {
    app.unregisterActivityLifecycleCallbacks(this);
    settledScreens.end();
    port.close(Json.of("event", "end"));
  }

  @Override
  public void onEvent(JSONObject event) {
    if (event.optString("stream").equals("intents")) {
      lastIntent = SystemClock.uptimeMillis();
    } else if (event.has("entry")) {
      settledScreens.follow(event.optJSONObject("entry"));
    }
  }

  @Override
  public void onActivityStarted(Activity activity) {
    startedActivities++;
    if (awaitsLaunch) {
      awaitsLaunch = false;
      note(Json.of("act", "launch"));
    }
  }

  @Override
  public void onActivityResumed(Activity activity) {
    Configuration now = app.getResources().getConfiguration();
    // An activity that fixes its orientation turns the screen by itself.
    boolean turnsFreely = activity.getRequestedOrientation() < 0;
    if (now.orientation != configuration.orientation && turnsFreely) {
      boolean landscape = now.orientation == Configuration.ORIENTATION_LANDSCAPE;
      note(Json.of("act", "rotate", "landscape", landscape));
    }
    if (isDark(now) != isDark(configuration)) {
      note(Json.of("act", "theme", "dark", isDark(now)));
    }
    configuration = new Configuration(now);
  }

  @Override
  public void onActivityStopped(Activity activity) {
    boolean openedAnother = SystemClock.uptimeMillis() - lastIntent < INTENT_MILLIS;
    if (--startedActivities == 0 && !activity.isChangingConfigurations() && !openedAnother) {
      awaitsLaunch = true;
      if (!activity.isFinishing()) {
        note(Json.of("act", "home"));
      }
    }
  }

  private static boolean isDark(Configuration of) {
    return (of.uiMode & Configuration.UI_MODE_NIGHT_MASK) == Configuration.UI_MODE_NIGHT_YES;
  }

  private void note(JSONObject act) {
    port.announce(Json.of("event", "system", "time", SystemClock.uptimeMillis(), "act", act));
    settledScreens.expect();
  }

  private JSONObject beginning() {
    DisplayMetrics display = ScreenReader.display(app);
    JSONObject device = Json.of("name", Build.MODEL, "api", Build.VERSION.SDK_INT);
    Json.put(device, "width", display.widthPixels);
    Json.put(device, "height", display.heightPixels);
    Json.put(device, "dpi", display.densityDpi);
    Json.put(device, "locale", Locale.getDefault().toLanguageTag());
    Json.put(device, "font_scale", configuration.fontScale);
    JSONObject clock = Json.of("wall", System.currentTimeMillis(), "simulated", false);
    Json.put(clock, "uptime", SystemClock.uptimeMillis());
    return Json.of("event", "begin", "version", VERSION, "device", device, "clock", clock);
  }

  /**
   * Journals a real keyboard's action key, which goes straight to the field and so to its listener.
   */
  private final class EditorActions extends Source {
    EditorActions() {
      super(agent.streams.context, "input");
    }

    @Override
    protected void before(Call call) {
      if (call.argument(2) == null) {
        agent.recorder.editorAction((Integer) call.argument(1));
      }
    }
  }
}
