package dev.retake.agent.tester;

import android.app.Activity;
import android.os.Handler;
import android.os.Looper;
import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.json.JSONException;

/** Asks the tester about each recording, one at a time. It lives on the main thread. */
final class ConsentQueue implements ConsentDialog.Listener {
  private final Outbox outbox;
  private final Queue<RecordingSummary> unanswered = new ArrayDeque<>();
  private Activity front;
  private ConsentDialog shown;

  ConsentQueue(Outbox outbox) {
    this.outbox = outbox;
  }

  /** Reads finished recordings in the background, and then asks about them. */
  void add(final File... recordings) {
    if (recordings.length == 0) {
      return;
    }
    new Thread("Retake review") {
      @Override
      public void run() {
        for (File recording : recordings) {
          read(recording);
        }
      }
    }.start();
  }

  /** Sets the activity over which it asks. With null it asks nothing. */
  void setHostActivity(Activity activity) {
    if (shown != null && activity != front) {
      shown.remove();
      shown = null;
    }
    front = activity;
    ask();
  }

  @Override
  public void onAgreed(RecordingSummary summary, boolean withSavedData) {
    outbox.agree(summary.recording, withSavedData);
    askNextAfter(summary);
  }

  @Override
  public void onDeclined(RecordingSummary summary) {
    boolean isGone = outbox.delete(summary.recording);
    outbox.showToast(isGone ? "The recording was deleted" : "The recording cannot be deleted");
    askNextAfter(summary);
  }

  @Override
  public void onPostponed(RecordingSummary summary) {
    outbox.showToast("You will be asked again at the next start");
    askNextAfter(summary);
  }

  private void read(File recording) {
    try {
      final RecordingSummary summary = new RecordingSummary(recording);
      if (summary.sizes.isEmpty()) {
        outbox.delete(recording);
        return;
      }
      new Handler(Looper.getMainLooper())
          .post(
              new Runnable() {
                @Override
                public void run() {
                  unanswered.add(summary);
                  ask();
                }
              });
    } catch (IOException | JSONException | RuntimeException | OutOfMemoryError unreadable) {
      outbox.showToast("A recording cannot be read, and is not sent: " + unreadable);
    }
  }

  private void askNextAfter(RecordingSummary answered) {
    unanswered.remove(answered);
    shown = null;
    ask();
  }

  private void ask() {
    if (shown == null && front != null && !front.isFinishing() && !unanswered.isEmpty()) {
      shown = new ConsentDialog(front, unanswered.peek(), outbox.server(), this);
      shown.show();
    }
  }
}
