package dev.retake.agent.protocol;

import dev.retake.port.Json;
import dev.retake.port.Message;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONObject;

/** What the agent answers to an {@link AgentRequest}. */
public abstract class Reply {
  private Reply() {}

  /** Returns the message without the times, which only an agent adds. */
  public abstract Message toMessage();

  /**
   * Returns the message with the device's uptime, and the uptime at which a window last came, went
   * or drew.
   */
  public final Message toMessage(long time, long changed) {
    Message message = toMessage();
    Json.put(message.json, "time", time);
    Json.put(message.json, "changed", changed);
    return message;
  }

  /** Says that the request has been carried out. */
  public static final class Done extends Reply {
    public Done() {}

    @Override
    public Message toMessage() {
      return new Message(new JSONObject());
    }
  }

  /** Holds the screen tree. */
  public static final class Tree extends Reply {
    private final JSONObject screen;

    public Tree(JSONObject screen) {
      this.screen = screen;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("screen", screen));
    }
  }

  /** A text field that is a view, with its {@code android.text.InputType}. */
  public static final class TextField {
    final NodeRef at;
    final int inputType;

    public TextField(NodeRef at, int inputType) {
      this.at = at;
      this.inputType = inputType;
    }
  }

  /** Holds the screen tree, its text fields, and the activities that this process has made. */
  public static final class InteractionResult extends Reply {
    private final JSONObject screen;
    private final List<TextField> fields;
    private final List<String> activities;

    public InteractionResult(
        JSONObject screen, List<TextField> fields, Collection<String> activities) {
      this.screen = screen;
      this.fields = fields;
      this.activities = new ArrayList<>(activities);
    }

    @Override
    public Message toMessage() {
      JSONArray types = new JSONArray();
      for (TextField field : fields) {
        types.put(new JSONArray().put(field.at.window).put(field.at.node).put(field.inputType));
      }
      return new Message(
          Json.of("screen", screen, "input_types", types, "activities", new JSONArray(activities)));
    }
  }

  /** Passes on the message of a {@link PngFrame} or a {@link BandedFrame} that a port has made. */
  public static final class PortFrame extends Reply {
    private final Message frame;

    public PortFrame(Message frame) {
      this.frame = frame;
    }

    @Override
    public Message toMessage() {
      return frame;
    }
  }

  /** Holds a frame as a PNG. */
  public static final class PngFrame extends Reply {
    private final int width;
    private final int height;
    private final byte[] png;

    public PngFrame(int width, int height, byte[] png) {
      this.width = width;
      this.height = height;
      this.png = png;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of("width", width, "height", height, "png", true), png);
    }
  }

  /** Holds a frame as rows of four bytes a pixel, without the rows that repeat the one above. */
  public static final class BandedFrame extends Reply {
    private final int width;
    private final int height;
    private final int[] bands;
    private final byte[] rows;
    private final boolean blueFirst;
    private final List<TextRun> text;

    /**
     * Takes the frame's parts.
     *
     * @param bands how many times each of {@code rows} stands
     * @param text the text that is drawn in the frame, or null when it is unknown
     */
    public BandedFrame(
        int width, int height, int[] bands, byte[] rows, boolean blueFirst, List<TextRun> text) {
      this.width = width;
      this.height = height;
      this.bands = bands;
      this.rows = rows;
      this.blueFirst = blueFirst;
      this.text = text;
    }

    @Override
    public Message toMessage() {
      JSONObject json = Json.of("width", width, "height", height, "bands", JsonValues.array(bands));
      Json.put(json, "blue_first", blueFirst);
      if (text != null) {
        JSONArray runs = new JSONArray();
        for (TextRun run : text) {
          runs.put(run.toJson());
        }
        Json.put(json, "text", runs);
      }
      return new Message(json, rows);
    }
  }

  /** Holds the app's private data as a zip. */
  public static final class State extends Reply {
    private final byte[] zip;

    public State(byte[] zip) {
      this.zip = zip;
    }

    @Override
    public Message toMessage() {
      return new Message(new JSONObject(), zip);
    }
  }

  /** Says why the request has not been carried out. */
  public static final class Failure extends Reply {
    public enum Kind {
      /** It cannot be met as things stand. */
      REFUSED,
      /** The app has passed a limit. */
      OVER_LIMIT,
      /** Retake has failed. */
      FAULT,
    }

    private final Kind kind;
    private final String detail;

    public Failure(Kind kind, String detail) {
      this.kind = kind;
      this.detail = detail;
    }

    @Override
    public Message toMessage() {
      return new Message(Json.of(JsonValues.name(kind), detail));
    }
  }
}
