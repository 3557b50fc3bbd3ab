package dev.retake.agent.testing;

import dev.retake.agent.protocol.Cue;
import dev.retake.agent.protocol.StreamPlan;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.streams.StreamDispatcher;
import dev.retake.port.Json;
import dev.retake.port.Message;
import dev.retake.port.Port;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Plays the host: it lays out a recording's events as files, and keeps what the agent announces.
 */
public final class FakeHost {
  private final Path folder;
  private final List<String> announced = new ArrayList<>();

  public FakeHost(Path folder) {
    this.folder = folder;
  }

  /** Appends an event to a stream's file. {@code data} may be null. */
  public void append(String file, int step, String key, JSONObject data, byte[] bytes)
      throws IOException {
    JSONObject line = Json.of("step", step, "key", key, "data", data, "bytes", bytes.length);
    Files.writeString(
        folder.resolve(file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    Files.write(folder.resolve(file), bytes, StandardOpenOption.APPEND);
  }

  /** Returns a context in step 0, with these keys and values in its plan. */
  public StreamContext context(Object... plan) {
    JSONObject whole = Json.of(plan);
    Json.put(whole, "folder", folder.toString());
    Json.put(whole, "cue", new JSONObject());
    Object port =
        Proxy.newProxyInstance(
            Port.class.getClassLoader(),
            new Class<?>[] {Port.class},
            (proxy, method, arguments) -> {
              JSONObject event = ((Message) arguments[0]).json;
              announced.add(event.optString("kind") + ": " + event.optString("key"));
              return null;
            });
    return new StreamContext(null, (Port) port, plan(whole));
  }

  private static StreamPlan plan(JSONObject json) {
    try {
      return new StreamPlan(json);
    } catch (JSONException unreadable) {
      throw new AssertionError(unreadable);
    }
  }

  public static void startStep(StreamContext context, int step) {
    new StreamDispatcher(context).startStep(new Cue(Json.of("step", step)));
  }

  /** Returns the kind and the key of each event that the agent has announced. */
  public List<String> announced() {
    return announced;
  }
}
