package dev.retake.port;

import android.view.InputEvent;
import org.json.JSONObject;

/**
 * The interface between the agent and a back end. Everything else the agent does through Android's
 * own API.
 */
public interface Port {
  /** Answers the host's requests, one at a time and never on the main thread. */
  interface Server {
    Message answer(JSONObject request);
  }

  void serve(Server server);

  /** Tells the host something unasked. Any thread may call it. */
  void announce(JSONObject event);

  void announce(Message event);

  /**
   * Returns what to record, replay and feed in this process, and the folder that holds it. May be
   * null.
   */
  JSONObject plan();

  /** Runs a task on the main thread, and waits for it. */
  void runOnMain(Runnable task);

  /**
   * Hands events to the system's input routing together, and waits until the app has handled them.
   * {@code first} may be null, and runs on the main thread just before them.
   */
  void inject(Runnable first, InputEvent... events);

  /**
   * Returns the whole display: its width and height, with RGBA rows as the blob, or a PNG if {@code
   * png} is set. Its sides are divided by {@code shrink}.
   */
  Message frame(int shrink);

  void sleepUntil(long uptimeMillis);
}
