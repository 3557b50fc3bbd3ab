package dev.retake.agent.protocol;

import dev.retake.port.Json;
import dev.retake.port.Message;
import org.json.JSONObject;

/** What a host would have known, which the agent adds to a tester's recording among its events. */
public abstract class TesterNote extends AgentEvent {
  private TesterNote() {}

  /** Describes the phone that a tester records on. Its sides are in pixels. */
  public static final class Phone {
    private final JSONObject json;

    public Phone(
        String name, int api, int width, int height, int dpi, String locale, float fontScale) {
      json = Json.of("name", name, "api", api, "width", width, "height", height, "dpi", dpi);
      Json.put(json, "locale", locale);
      Json.put(json, "font_scale", fontScale);
    }
  }

  /** Opens the recording, with the date and the uptime at one moment, and the app's data. */
  public static final class Begin extends TesterNote {
    /** The version of the file's format, which the server checks. */
    private static final int VERSION = 1;

    private final Phone phone;
    private final long wall;
    private final long uptime;
    private final byte[] state;

    public Begin(Phone phone, long wall, long uptime, byte[] state) {
      this.phone = phone;
      this.wall = wall;
      this.uptime = uptime;
      this.state = state;
    }

    @Override
    public Message toMessage() {
      JSONObject clock = Json.of("wall", wall, "simulated", false, "uptime", uptime);
      return new Message(
          Json.of("event", "begin", "version", VERSION, "device", phone.json, "clock", clock),
          state);
    }
  }

  /** Marks where a host would have begun a step. */
  public static final class StepBegins extends TesterNote {
    private final long time;

    public StepBegins(long time) {
      this.time = time;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "act", "time", time));
    }
  }

  /** Says what the tester did to the phone, outside the app's windows. */
  public static final class SystemAction extends TesterNote {
    private final long time;
    private final JSONObject act;

    private SystemAction(long time, JSONObject act) {
      this.time = time;
      this.act = act;
    }

    public static SystemAction launch(long time) {
      return new SystemAction(time, Json.of("act", "launch"));
    }

    public static SystemAction rotate(long time, boolean landscape) {
      return new SystemAction(time, Json.of("act", "rotate", "landscape", landscape));
    }

    public static SystemAction theme(long time, boolean dark) {
      return new SystemAction(time, Json.of("act", "theme", "dark", dark));
    }

    public static SystemAction home(long time) {
      return new SystemAction(time, Json.of("act", "home"));
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "system", "time", time, "act", act));
    }
  }

  /** Holds the screen tree once it has come to rest. A PNG of it may be added as the blob. */
  public static final class Settled extends TesterNote {
    private final long time;
    private final JSONObject screen;

    public Settled(long time, JSONObject screen) {
      this.time = time;
      this.screen = screen;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "settled", "time", time, "screen", screen));
    }
  }

  /** Closes the recording. One that lacks this is incomplete. */
  public static final class End extends TesterNote {
    public End() {}

    @Override
    public Message toMessage() {
      return new Message(Json.of("event", "end"));
    }
  }
}
