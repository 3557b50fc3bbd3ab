package dev.retake.agent.protocol;

import java.util.ArrayList;
import java.util.List;
import org.json.JSONException;
import org.json.JSONObject;

/** What the host asks of the agent. It asks one thing at a time, and each gets a {@link Reply}. */
public abstract class AgentRequest {
  private AgentRequest() {}

  public static AgentRequest parse(JSONObject json) throws JSONException {
    switch (json.getString("op")) {
      case "start":
        return new Start(json);
      case "screen":
        return new ReadScreen();
      case "frame":
        return new TakeFrame(json);
      case "send":
        return new Send(json);
      case "advance":
        return json.getString("until").equals("time") ? new AwaitTime(json) : new Settle(json);
      case "act":
        return new Interact(json);
      case "cue":
        return new BeginStep(json);
      case "feed":
        return new GiveFeed(json);
      case "save_state":
        return new SaveState();
      default:
        throw new JSONException("unknown request " + json);
    }
  }

  /** Follows each launch, and says whether to journal the input. */
  public static final class Start extends AgentRequest {
    public final boolean record;

    Start(JSONObject json) throws JSONException {
      record = json.getBoolean("record");
    }
  }

  /** Asks for a {@link Reply.Tree}. */
  public static final class ReadScreen extends AgentRequest {
    ReadScreen() {}
  }

  /** Asks for the pixels of the whole display, with each side divided by {@code shrink}. */
  public static final class TakeFrame extends AgentRequest {
    public final int shrink;

    TakeFrame(JSONObject json) {
      shrink = json.optInt("shrink", 1);
    }
  }

  /** Delivers a batch of input. */
  public static final class Send extends AgentRequest {
    public final List<Input> batch = new ArrayList<>();

    Send(JSONObject json) throws JSONException {
      for (JSONObject input : JsonValues.objects(json.getJSONArray("batch"))) {
        batch.add(Input.parse(input));
      }
    }
  }

  /** Waits until an uptime, in milliseconds. */
  public static final class AwaitTime extends AgentRequest {
    public final long time;

    AwaitTime(JSONObject json) throws JSONException {
      time = json.getLong("time");
    }
  }

  /** Waits until nothing has drawn for {@code quiet} milliseconds, or for {@code limit}. */
  public static final class Settle extends AgentRequest {
    public final long quiet;
    public final long limit;

    Settle(JSONObject json) throws JSONException {
      quiet = json.getLong("quiet");
      limit = json.getLong("limit");
    }
  }

  /**
   * Calls a handler, waits as {@link Settle} does, and asks for a {@link Reply.InteractionResult}.
   */
  public static final class Interact extends AgentRequest {
    /** The call to make, or null for none. */
    public final HandlerCall direct;

    /** Whether to turn animations off, for the rest of the process. */
    public final boolean still;

    public final long quiet;
    public final long limit;

    Interact(JSONObject json) throws JSONException {
      direct = json.isNull("direct") ? null : new HandlerCall(json.getJSONObject("direct"));
      still = json.optBoolean("still");
      quiet = json.optLong("quiet");
      limit = json.optLong("limit");
    }
  }

  /** Begins a step, once the events of earlier steps have run. */
  public static final class BeginStep extends AgentRequest {
    public final Cue cue;

    BeginStep(JSONObject json) throws JSONException {
      cue = new Cue(json.getJSONObject("cue"));
    }
  }

  /** Offers a feed to the sources. */
  public static final class GiveFeed extends AgentRequest {
    public final Feed feed;

    GiveFeed(JSONObject json) throws JSONException {
      feed = Feed.parse(json.getJSONObject("feed"));
    }
  }

  /** Asks for a {@link Reply.State}. */
  public static final class SaveState extends AgentRequest {
    SaveState() {}
  }
}
