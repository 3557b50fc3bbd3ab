package dev.retake.agent.tester;

import android.graphics.Bitmap;
import android.util.Log;
import android.view.InputEvent;
import dev.retake.agent.phone.PhonePort;
import dev.retake.agent.protocol.AgentEvent;
import dev.retake.agent.protocol.EncodedEvent;
import dev.retake.agent.protocol.MessageFraming;
import dev.retake.agent.util.RefusedException;
import dev.retake.port.Message;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.json.JSONObject;

/** The port of an app with no host. What a host would have heard goes into a file, in order. */
final class FilePort extends PhonePort {
  /** Hears of each event, on the thread that announces it. */
  interface Listener {
    void onEvent(EncodedEvent event);
  }

  private final ExecutorService writer = Executors.newSingleThreadExecutor();
  private final DataOutputStream out;
  private volatile Listener listener;

  /** Whether writing has ended. Only the writer's thread uses it. */
  private boolean closed;

  FilePort(File file, JSONObject plan) throws IOException {
    super(plan);
    out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file)));
  }

  void listen(Listener listener) {
    this.listener = listener;
  }

  @Override
  public void serve(Server server) {}

  @Override
  public void announce(Message message) {
    Future<?> written = write(message, null, false);
    EncodedEvent event = new EncodedEvent(message.json);
    if (listener != null) {
      listener.onEvent(event);
    }
    if (event.subject() == EncodedEvent.Subject.CRASH) {
      await(written);
    }
  }

  /** Writes an event with a picture, which may be null and is encoded off the main thread. */
  void announce(AgentEvent event, Bitmap picture) {
    write(event.toMessage(), picture, false);
  }

  /**
   * Writes the last event, and returns once all is in the file. Whatever comes later is dropped.
   */
  void close(AgentEvent last) {
    await(write(last.toMessage(), null, true));
  }

  @Override
  public void runOnMain(Runnable task) {
    tryOnMain(task, Long.MAX_VALUE);
  }

  @Override
  public void inject(Runnable first, InputEvent... events) {
    throw RefusedException.because("the tester gives the input");
  }

  @Override
  public Message frame(int shrink) {
    throw RefusedException.because("an app can take no picture of the whole display");
  }

  private Future<?> write(final Message message, final Bitmap picture, final boolean isLast) {
    return writer.submit(
        new Runnable() {
          @Override
          public void run() {
            try {
              if (!closed) {
                MessageFraming.write(
                    out, picture == null ? message : new Message(message.json, png(picture)));
              }
              closed |= isLast;
              if (isLast) {
                out.close();
              }
            } catch (IOException full) {
              // With no end in it, the server takes it for incomplete.
              closed = true;
              Log.e("Retake", "The recording cannot be written", full);
            }
          }
        });
  }

  private static void await(Future<?> written) {
    try {
      written.get();
    } catch (ExecutionException | InterruptedException failure) {
      Log.e("Retake", "The recording may lack its end", failure);
    }
  }
}
