package dev.retake.agent.streams;

import android.net.Uri;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.protocol.Feed;
import dev.retake.port.Json;
import org.json.JSONObject;

/** One of the app's sources. It is recorded, replayed, fed, or left alone. */
public abstract class Source {
  protected final StreamContext context;
  protected final String name;
  protected final boolean replays;
  protected final RecordedAnswers answers;

  protected Source(StreamContext context, String name) {
    this.context = context;
    this.name = name;
    replays = context.replays(name);
    answers = new RecordedAnswers(context, name);
  }

  /**
   * Takes an intercepted call before it runs. An exception from this or {@link #after} is a fault
   * of the agent's.
   */
  protected void before(Call call) throws Exception {}

  protected void after(Call call) throws Exception {}

  /** Is called on the main thread when the process has started or a step has begun. */
  protected void onStepStart() throws Exception {}

  /** Is called on the main thread with every feed, whichever source it is for. */
  protected void onFeed(Feed feed) throws Exception {}

  protected final void record(String kind, String key, JSONObject data, byte[] blob) {
    if (context.records) {
      context.emit(name, kind, key, data, blob);
    }
  }

  /** Records a call's result or exception. */
  protected final void recordOutcome(Call call, String key) {
    if (context.records) {
      JSONObject outcome =
          call.thrown() == null
              ? Json.of("value", ValueCodec.encode(call.result()))
              : ExceptionCodec.encode(call.thrown());
      record("answer", key, outcome, null);
    }
  }

  /** Gives a call its recorded outcome. With none, the real source answers. */
  protected final void replayOutcome(Call call, String key) {
    RecordedEvent event = replays ? answers.current(key) : null;
    if (event != null && !fails(call, event)) {
      call.answer(ValueCodec.decode(event.data.opt("value")));
    }
  }

  /**
   * Counts the event as replayed, and makes the call throw if it did then. Returns whether it does.
   */
  protected final boolean fails(Call call, RecordedEvent event) {
    context.countReplayed(name);
    Exception failure = ExceptionCodec.decode(event.data);
    if (failure != null) {
      call.fail(failure);
    }
    return failure != null;
  }

  /**
   * Returns a key for a call: the method, with the arguments that can be told apart from run to
   * run.
   */
  protected static String callKey(Call call) {
    StringBuilder key =
        new StringBuilder(call.hook.owner.substring(call.hook.owner.lastIndexOf('.') + 1));
    key.append('.').append(call.hook.name);
    for (int i = 0; i < call.hook.parameterCount(); i++) {
      Object argument = call.argument(i);
      if (argument instanceof String || argument instanceof Number || argument instanceof Uri) {
        key.append(' ').append(argument);
      }
    }
    return key.toString();
  }
}
