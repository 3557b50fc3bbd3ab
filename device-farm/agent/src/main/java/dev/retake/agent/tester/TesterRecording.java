package dev.retake.agent.tester;

import android.app.Activity;
import android.app.Application;
import android.content.res.Configuration;
import android.os.Build;
import android.os.SystemClock;
import android.util.DisplayMetrics;
import dev.retake.agent.core.Agent;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.protocol.EncodedEvent;
import dev.retake.agent.protocol.TesterNote;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.storage.AppDataArchive;
import dev.retake.agent.streams.Source;
import dev.retake.agent.util.ActivityLifecycleAdapter;
import dev.retake.agent.util.RefusedException;
import java.io.File;
import java.io.IOException;
import java.util.Locale;
import org.json.JSONObject;

/**
 * One recording with no host. It notes what a host would have done to the device, as it happens.
 */
final class TesterRecording extends ActivityLifecycleAdapter implements FilePort.Listener {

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
      state = new AppDataArchive(app, null).save();
    } catch (RefusedException tooLarge) {
      unsaved = tooLarge.getMessage() + ", so a replay begins with none";
    }
    port.announce(
        new TesterNote.Begin(phone(), System.currentTimeMillis(), SystemClock.uptimeMillis(), state)
            .toMessage());
    port.announce(new TesterNote.StepBegins(SystemClock.uptimeMillis()).toMessage());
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
    port.close(new TesterNote.End());
  }

  @Override
  public void onEvent(EncodedEvent event) {
    if (event.stream().equals("intents")) {
      lastIntent = SystemClock.uptimeMillis();
    } else if (event.isJournalEntry()) {
      settledScreens.follow(event);
    }
  }

  @Override
  public void onActivityStarted(Activity activity) {
    startedActivities++;
    if (awaitsLaunch) {
      awaitsLaunch = false;
      note(TesterNote.SystemAction.launch(SystemClock.uptimeMillis()));
    }
  }

  @Override
  public void onActivityResumed(Activity activity) {
    Configuration now = app.getResources().getConfiguration();
    // An activity that fixes its orientation turns the screen by itself.
    boolean turnsFreely = activity.getRequestedOrientation() < 0;
    if (now.orientation != configuration.orientation && turnsFreely) {
      boolean landscape = now.orientation == Configuration.ORIENTATION_LANDSCAPE;
      note(TesterNote.SystemAction.rotate(SystemClock.uptimeMillis(), landscape));
    }
    if (isDark(now) != isDark(configuration)) {
      note(TesterNote.SystemAction.theme(SystemClock.uptimeMillis(), isDark(now)));
    }
    configuration = new Configuration(now);
  }

  @Override
  public void onActivityStopped(Activity activity) {
    boolean openedAnother = SystemClock.uptimeMillis() - lastIntent < INTENT_MILLIS;
    if (--startedActivities == 0 && !activity.isChangingConfigurations() && !openedAnother) {
      awaitsLaunch = true;
      if (!activity.isFinishing()) {
        note(TesterNote.SystemAction.home(SystemClock.uptimeMillis()));
      }
    }
  }

  private static boolean isDark(Configuration of) {
    return (of.uiMode & Configuration.UI_MODE_NIGHT_MASK) == Configuration.UI_MODE_NIGHT_YES;
  }

  private void note(TesterNote.SystemAction act) {
    port.announce(act.toMessage());
    settledScreens.expect();
  }

  private TesterNote.Phone phone() {
    DisplayMetrics display = ScreenReader.display(app);
    return new TesterNote.Phone(
        Build.MODEL,
        Build.VERSION.SDK_INT,
        display.widthPixels,
        display.heightPixels,
        display.densityDpi,
        Locale.getDefault().toLanguageTag(),
        configuration.fontScale);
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
