package dev.retake.agent.phone;

import android.app.Application;
import android.graphics.Bitmap;
import android.net.LocalServerSocket;
import android.net.LocalSocket;
import android.os.Looper;
import android.os.Process;
import android.os.SystemClock;
import android.util.Log;
import android.view.InputEvent;
import android.view.MotionEvent;
import dev.retake.agent.protocol.AgentEvent;
import dev.retake.agent.protocol.Crash;
import dev.retake.agent.protocol.MessageFraming;
import dev.retake.agent.protocol.PhoneSetup;
import dev.retake.agent.protocol.Reply;
import dev.retake.port.Crashes;
import dev.retake.port.Message;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.json.JSONException;

/** The port of an app that a host drives over adb. */
public final class AdbPort extends PhonePort {
  private static final int ROOT_UID = 0;
  private static final int SHELL_UID = 2000;

  /**
   * How long the app may take over input. See {@code DEFAULT_DISPATCHING_TIMEOUT_MILLIS} in
   * frameworks/base/core/java/android/os/InputConstants.java.
   *
   * <p>Android relaxes its limit under instrumentation, so the agent enforces it. See {@code
   * ActivityTaskManagerService#INSTRUMENTATION_KEY_DISPATCHING_TIMEOUT_MILLIS} in
   * frameworks/base/services/core/java/com/android/server/wm/ActivityTaskManagerService.java.
   */
  private static final long INPUT_TIMEOUT_MILLIS = 5000;

  /**
   * How long the main thread may be busy when no input waits for it, as Android allows a service.
   */
  private static final long IDLE_TIMEOUT_MILLIS = 20_000;

  private final AgentInstrumentation instrumentation;

  /** The connection to the host. It is held since its finalizer would close it. */
  private final LocalSocket socket;

  private final DataInputStream in;
  private final DataOutputStream out;

  /** The factor by which the limits are stretched on a slow device. */
  private final int timeoutFactor;

  private AdbPort(
      AgentInstrumentation instrumentation,
      LocalSocket socket,
      DataInputStream in,
      PhoneSetup setup)
      throws IOException {
    super(setup.plan);
    this.instrumentation = instrumentation;
    this.socket = socket;
    this.in = in;
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    timeoutFactor = setup.patience;
  }

  /** Holds the app back until the host has connected and said what to do with its sources. */
  public static AdbPort open(Application app, AgentInstrumentation instrumentation) {
    try {
      LocalSocket socket = acceptAdb("retake." + app.getPackageName());
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      PhoneSetup setup = new PhoneSetup(MessageFraming.read(in));
      if (setup.locale != null) {
        LocaleOverride.install(app, setup.locale);
      }
      Log.i("Retake", "The agent has met its host");
      return new AdbPort(instrumentation, socket, in, setup);
    } catch (IOException | JSONException failure) {
      throw new IllegalStateException("Retake lost its host", failure);
    }
  }

  /**
   * Waits for the host's connection. Any app can connect to the name, so only adbd's users are let
   * in.
   */
  private static LocalSocket acceptAdb(String name) throws IOException {
    LocalServerSocket server = new LocalServerSocket(name);
    try {
      while (true) {
        LocalSocket socket = server.accept();
        int user = socket.getPeerCredentials().getUid();
        if (user == SHELL_UID || user == ROOT_UID) {
          return socket;
        }
        socket.close();
      }
    } finally {
      server.close();
    }
  }

  @Override
  public void serve(final Server server) {
    new Thread("Retake link") {
      @Override
      public void run() {
        try {
          while (true) {
            announce(server.answer(MessageFraming.read(in)));
          }
        } catch (IOException | JSONException hostIsGone) {
          end();
        }
      }
    }.start();
  }

  @Override
  public void announce(Message message) {
    try {
      synchronized (socket) {
        MessageFraming.write(out, message);
      }
    } catch (IOException hostIsGone) {
      end();
    }
  }

  @Override
  public void runOnMain(Runnable task) {
    runWithin(task, IDLE_TIMEOUT_MILLIS);
  }

  /**
   * Injects events, and reports an ANR if the app does not answer. Injecting may wait for the app
   * or for the system's animations. Only the first is the app's fault, so it has a thread of its
   * own while this one watches the app.
   */
  @Override
  public void inject(Runnable first, final InputEvent... events) {
    if (first != null) {
      runWithin(first, INPUT_TIMEOUT_MILLIS);
    }
    Runnable injection =
        new Runnable() {
          @Override
          public void run() {
            for (InputEvent event : events) {
              instrumentation.automation().injectInputEvent(event, !isMove(event));
            }
          }
        };
    if (events.length == 1 && isMove(events[0])) {
      injection.run();
      return;
    }
    FutureTask<Void> task = new FutureTask<>(injection, null);
    new Thread(task, "Retake input").start();
    boolean injected;
    do {
      injected = endsSoon(task);
      runWithin(null, INPUT_TIMEOUT_MILLIS);
    } while (!injected);
  }

  @Override
  public Message frame(int shrink) {
    Bitmap whole = instrumentation.automation().takeScreenshot();
    if (whole == null) {
      throw new IllegalStateException("the device gives no screenshot");
    }
    int width = whole.getWidth() / shrink;
    int height = whole.getHeight() / shrink;
    Bitmap frame = shrink == 1 ? whole : Bitmap.createScaledBitmap(whole, width, height, true);
    return new Reply.PngFrame(width, height, png(frame)).toMessage();
  }

  /**
   * Returns whether an event moves a finger. A move does not wait for the app, so that a gesture
   * keeps its speed.
   */
  private static boolean isMove(InputEvent event) {
    return event instanceof MotionEvent
        && ((MotionEvent) event).getActionMasked() == MotionEvent.ACTION_MOVE;
  }

  private static boolean endsSoon(FutureTask<Void> task) {
    try {
      task.get(1, TimeUnit.SECONDS);
      return true;
    } catch (TimeoutException stillGoing) {
      return false;
    } catch (ExecutionException | InterruptedException failure) {
      throw new IllegalStateException("the device does not let adb give input", failure);
    }
  }

  private void runWithin(Runnable task, long androidsMillis) {
    long millis = androidsMillis * timeoutFactor;
    if (!tryOnMain(task, millis)) {
      String message = "the main thread was blocked for " + millis / 1000 + " seconds";
      StringBuilder stack = new StringBuilder("ANR: " + message + "\n");
      Crashes.appendFrames(stack, Looper.getMainLooper().getThread().getStackTrace());
      Crash anr = Crash.notResponding(message, stack.toString());
      announce(new AgentEvent.Crashed(SystemClock.uptimeMillis(), anr).toMessage());
      end();
    }
  }

  private static void end() {
    Log.w("Retake", "The agent ends the process");
    Process.killProcess(Process.myPid());
  }
}
