package dev.retake.agent.tester;

import dev.retake.agent.protocol.EncodedEvent;
import java.io.File;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import org.json.JSONException;

/** A summary of what a recording holds, by the kinds of thing that a tester may mind sending. */
final class RecordingSummary {
  /** A kind of content, in the order in which they are shown. */
  enum Kind {
    SCREENS("The app's screens, as text and pictures"),
    TYPED("What you typed"),
    TOUCHES("Your touches and keys"),
    NETWORK("The app's network traffic"),
    LOCATION("Your location"),
    CAMERA("Camera pictures"),
    AUDIO("Sound from the microphone"),
    SENSORS("Sensor readings"),
    OTHER_APPS("What other apps gave it, such as contacts or files"),
    CRASH("The crash"),
    OTHER("The phone's model, state and time, and other details");

    final String words;

    Kind(String words) {
      this.words = words;
    }
  }

  final File recording;

  /** The size in bytes of each kind that the recording has. The saved data is not among them. */
  final Map<Kind, Long> sizes = new EnumMap<>(Kind.class);

  /** The size of the app's saved data, in bytes. */
  final long savedData;

  /** Reads the whole recording, so it must not be called on the main thread. */
  RecordingSummary(File recording) throws IOException, JSONException {
    this.recording = recording;
    long saved = 0;
    try (RecordingFileReader reader = new RecordingFileReader(recording)) {
      while (reader.next()) {
        saved += SavedDataFilter.removeFrom(reader);
        Kind kind = kindOf(reader.event);
        long size = reader.event.body().length;
        Long before = sizes.get(kind);
        sizes.put(kind, (before == null ? 0 : before) + size + reader.blobLength());
      }
    }
    savedData = saved;
  }

  private static Kind kindOf(EncodedEvent event) {
    switch (event.subject()) {
      case SCREEN:
        return Kind.SCREENS;
      case TEXT:
        return Kind.TYPED;
      case OTHER_INPUT:
        return Kind.TOUCHES;
      case CRASH:
        return Kind.CRASH;
      case STREAM:
        return kindOfStream(event.stream());
      default:
        return Kind.OTHER;
    }
  }

  private static Kind kindOfStream(String stream) {
    switch (stream) {
      case "fidelity":
        return Kind.SCREENS;
      case "network":
        return Kind.NETWORK;
      case "location":
        return Kind.LOCATION;
      case "camera":
        return Kind.CAMERA;
      case "audio":
        return Kind.AUDIO;
      case "sensors":
        return Kind.SENSORS;
      case "content":
      case "files":
      case "intents":
      case "broadcasts":
        return Kind.OTHER_APPS;
      default:
        return Kind.OTHER;
    }
  }
}
