package dev.retake.agent.tester;

import android.app.Activity;
import android.os.Handler;
import android.os.Looper;
import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.json.JSONException;

/** Puts each take before the tester, one at a time. It lives on the main thread. */
final class Review implements Consent.Listener {
  private final Outbox outbox;
  private final Queue<Contents> unanswered = new ArrayDeque<>();
  private Activity front;
  private Consent shown;

  Review(Outbox outbox) {
    this.outbox = outbox;
  }

  /** Reads takes that have ended in the background, and then asks about them. */
  void add(final File... takes) {
    if (takes.length == 0) {
      return;
    }
    new Thread("Retake review") {
      @Override
      public void run() {
        for (File take : takes) {
          read(take);
        }
      }
    }.start();
  }

  /** Says where it may ask. With null it asks nothing. */
  void askOver(Activity activity) {
    if (shown != null && activity != front) {
      shown.remove();
      shown = null;
    }
    front = activity;
    ask();
  }

  @Override
  public void onAgreed(Contents contents, boolean withSavedData) {
    outbox.agree(contents.take, withSavedData);
    goOnFrom(contents);
  }

  @Override
  public void onDeclined(Contents contents) {
    boolean isGone = outbox.delete(contents.take);
    outbox.tell(isGone ? "The recording was deleted" : "The recording cannot be deleted");
    goOnFrom(contents);
  }

  @Override
  public void onPostponed(Contents contents) {
    outbox.tell("You will be asked again at the next start");
    goOnFrom(contents);
  }

  private void read(File take) {
    try {
      final Contents contents = new Contents(take);
      if (contents.sizes.isEmpty()) {
        outbox.delete(take);
        return;
      }
      new Handler(Looper.getMainLooper())
          .post(
              new Runnable() {
                @Override
                public void run() {
                  unanswered.add(contents);
                  ask();
                }
              });
    } catch (IOException | JSONException | RuntimeException | OutOfMemoryError unreadable) {
      outbox.tell("A recording cannot be read, and is not sent: " + unreadable);
    }
  }

  private void goOnFrom(Contents answered) {
    unanswered.remove(answered);
    shown = null;
    ask();
  }

  private void ask() {
    if (shown == null && front != null && !front.isFinishing() && !unanswered.isEmpty()) {
      shown = new Consent(front, unanswered.peek(), outbox.server(), this);
      shown.show();
    }
  }
}
