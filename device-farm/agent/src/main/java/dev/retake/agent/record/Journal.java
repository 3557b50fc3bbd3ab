package dev.retake.agent.record;

import android.os.SystemClock;
import android.util.Log;
import dev.retake.agent.protocol.AgentEvent;
import dev.retake.agent.protocol.Observation;
import dev.retake.agent.screen.Screen;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.port.Port;

/** Appends what the agent saw. The host derives steps from it. */
final class Journal {
  private final Port port;
  private final ScreenReader screens;
  private long appended;

  Journal(Port port, ScreenReader screens) {
    this.port = port;
    this.screens = screens;
  }

  /**
   * Returns how many entries there are, which tells whether anything came in between two of them.
   */
  long length() {
    return appended;
  }

  /**
   * Reads the screen. Returns null when that fails, which ends the recording and must not crash the
   * app.
   */
  Screen readScreen() {
    try {
      return screens.read();
    } catch (RuntimeException failure) {
      Log.e("Retake", "The screen could not be read", failure);
      port.announce(new AgentEvent.Fault("the screen could not be read: " + failure).toMessage());
      return null;
    }
  }

  /** Reads the screen and appends it. Returns null as {@link #readScreen} does. */
  Screen appendScreen(long time) {
    Screen screen = readScreen();
    if (screen != null) {
      append(time, new Observation.Tree(screen.json));
    }
    return screen;
  }

  void append(Observation observation) {
    append(SystemClock.uptimeMillis(), observation);
  }

  void append(long time, Observation observation) {
    appended++;
    port.announce(new AgentEvent.JournalEntry(time, observation).toMessage());
  }
}
