package dev.retake.device.host;

import dev.retake.kernel.Clock;
import dev.retake.port.Json;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Sends the device's log to the host, line by line. */
public final class Logcat {
  /** A message is split at this many characters, the size of a phone's log entry. */
  public static final int MAX_MESSAGE_LENGTH = 4068;

  private Logcat() {}

  public static void write(String level, String tag, String message) {
    String text = String.valueOf(message);
    for (int from = 0; from == 0 || from < text.length(); from += MAX_MESSAGE_LENGTH) {
      String part = text.substring(from, Math.min(text.length(), from + MAX_MESSAGE_LENGTH));
      var line = Json.of("event", "log", "time", Clock.uptimeMillis(), "level", level);
      Json.put(line, "tag", String.valueOf(tag));
      Json.put(line, "message", part);
      HostLink.announce(line);
    }
  }

  /** Logs something that the device did in the place of the system or another app. */
  public static void info(String message) {
    write("info", "Retake", message);
  }

  /**
   * Sends what is printed to the log, as on a phone. Standard output itself belongs to the host
   * link.
   */
  public static void captureStandardStreams() {
    System.setOut(new PrintStream(new Lines("info", "System.out"), true, StandardCharsets.UTF_8));
    System.setErr(
        new PrintStream(new Lines("warning", "System.err"), true, StandardCharsets.UTF_8));
  }

  private static final class Lines extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final String level;
    private final String tag;

    Lines(String level, String tag) {
      this.level = level;
      this.tag = tag;
    }

    @Override
    public void write(int value) {
      if (value != '\n') {
        line.write(value);
      }
      if (value == '\n' || line.size() >= MAX_MESSAGE_LENGTH) {
        Logcat.write(level, tag, line.toString(StandardCharsets.UTF_8));
        line.reset();
      }
    }
  }
}
