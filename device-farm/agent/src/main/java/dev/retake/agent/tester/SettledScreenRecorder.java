package dev.retake.agent.tester;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import android.view.View;
import android.view.WindowManager.LayoutParams;
import android.widget.TextView;
import dev.retake.agent.core.Agent;
import dev.retake.agent.protocol.AgentEvent;
import dev.retake.agent.protocol.EncodedEvent;
import dev.retake.agent.protocol.TesterNote;
import dev.retake.agent.protocol.Touch;
import org.json.JSONObject;

/** Notes the screen once it has come to rest after each step. It lives on the main thread. */
final class SettledScreenRecorder implements Runnable {
  /** How often it looks whether the screen has settled, since nothing announces that. */
  private static final long POLL_MILLIS = 100;

  /**
   * How long nothing must draw for the screen to count as settled. Most transitions are shorter.
   */
  private static final long QUIET_MILLIS = 400;

  /** How long a pause ends typing, so that the screen is not noted after each letter. */
  private static final long TYPING_PAUSE_MILLIS = 1500;

  /** The longest wait, for a screen that never stops moving. */
  private static final long LIMIT_MILLIS = 3000;

  private final Handler main = new Handler(Looper.getMainLooper());
  private final FilePort port;
  private final Agent agent;

  private boolean pending;
  private boolean touching;
  private long since;
  private long rest;

  SettledScreenRecorder(FilePort port, Agent agent) {
    this.port = port;
    this.agent = agent;
  }

  void follow(EncodedEvent entry) {
    Touch touch = entry.touch();
    if (touch != null) {
      touching = !touch.endsGesture();
    }
    expect();
    rest = entry.subject() == EncodedEvent.Subject.TEXT ? TYPING_PAUSE_MILLIS : QUIET_MILLIS;
  }

  void expect() {
    pending = true;
    since = SystemClock.uptimeMillis();
    rest = QUIET_MILLIS;
    main.removeCallbacks(this);
    main.postDelayed(this, QUIET_MILLIS);
  }

  void end() {
    main.removeCallbacks(this);
    if (pending) {
      note();
    }
  }

  @Override
  public void run() {
    long now = SystemClock.uptimeMillis();
    boolean isStill = now >= since + rest && now >= agent.windows.lastChange() + QUIET_MILLIS;
    if (!touching && (isStill || now >= since + LIMIT_MILLIS)) {
      note();
    } else {
      main.postDelayed(this, POLL_MILLIS);
    }
  }

  private void note() {
    pending = false;
    try {
      JSONObject screen = agent.screens.read().json;
      TesterNote note = new TesterNote.Settled(SystemClock.uptimeMillis(), screen);
      port.announce(note, picture(screen.optInt("width"), screen.optInt("height")));
    } catch (RuntimeException failure) {
      port.announce(new AgentEvent.Fault("the screen could not be read: " + failure).toMessage());
    }
  }

  /**
   * Draws the app's windows. Returns null for a screen that must not be pictured, or that only the
   * graphics processor can draw.
   */
  private Bitmap picture(int width, int height) {
    try {
      Bitmap picture = Bitmap.createBitmap(width, height, Bitmap.Config.ARGB_8888);
      Canvas canvas = new Canvas(picture);
      canvas.drawColor(Color.BLACK);
      for (View root : agent.windows.showing()) {
        LayoutParams window = (LayoutParams) root.getLayoutParams();
        if ((window.flags & LayoutParams.FLAG_SECURE) != 0 || mayShowPassword(root.findFocus())) {
          return null;
        }
        if ((window.flags & LayoutParams.FLAG_DIM_BEHIND) != 0) {
          canvas.drawColor(Color.argb(Math.round(255 * window.dimAmount), 0, 0, 0));
        }
        int[] corner = new int[2];
        root.getLocationOnScreen(corner);
        canvas.save();
        canvas.translate(corner[0], corner[1]);
        root.draw(canvas);
        canvas.restore();
      }
      return picture;
    } catch (RuntimeException | OutOfMemoryError undrawable) {
      return null;
    }
  }

  /**
   * Returns whether the focused view may be a password field, whose last character shows for a
   * moment.
   */
  private boolean mayShowPassword(View focus) {
    return focus instanceof TextView
        ? agent.screens.labeler().isPassword((TextView) focus)
        : focus != null && focus.onCheckIsTextEditor();
  }
}
