package dev.retake.agent.phone;

import android.graphics.Bitmap;
import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import dev.retake.port.Message;
import dev.retake.port.Port;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.json.JSONObject;

/** The base of the ports on a real device, which reach the main thread through its looper. */
public abstract class PhonePort implements Port {
  private final Handler main = new Handler(Looper.getMainLooper());
  private final JSONObject plan;

  protected PhonePort(JSONObject plan) {
    this.plan = plan;
  }

  public static byte[] png(Bitmap picture) {
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    picture.compress(Bitmap.CompressFormat.PNG, 0, png);
    return png.toByteArray();
  }

  @Override
  public final void announce(JSONObject event) {
    announce(new Message(event));
  }

  @Override
  public final JSONObject plan() {
    return plan;
  }

  @Override
  public final void sleepUntil(long uptimeMillis) {
    SystemClock.sleep(Math.max(0, uptimeMillis - SystemClock.uptimeMillis()));
  }

  /** Runs a task on the main thread, and returns false if it has not ended in time. */
  protected final boolean tryOnMain(final Runnable task, long millis) {
    final CountDownLatch done = new CountDownLatch(1);
    main.post(
        new Runnable() {
          @Override
          public void run() {
            if (task != null) {
              task.run();
            }
            done.countDown();
          }
        });
    try {
      return done.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException byApp) {
      throw new IllegalStateException(byApp);
    }
  }
}
