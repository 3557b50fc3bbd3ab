package dev.retake.agent.world;

import android.app.Application;
import android.os.Handler;
import android.os.HandlerThread;
import android.os.SystemClock;
import dev.retake.port.Json;
import dev.retake.port.Message;
import dev.retake.port.Port;
import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.json.JSONArray;
import org.json.JSONObject;

/**
 * What all streams share: the host's plan, the step that is under way, and the line to the host.
 */
public final class Stage {
  private static final int MAX_NOTICES = 200;

  public final Application app;
  public final JSONObject plan;
  public final boolean records;

  private final Port port;
  private final Set<String> noticed = new HashSet<>();
  private final Map<String, Integer> tallies = new TreeMap<>();
  private volatile Cue cue;
  private Handler timer;

  Stage(Application app, Port port, JSONObject plan) {
    this.app = app;
    this.port = port;
    this.plan = plan;
    records = plan.optBoolean("record");
    cue = new Cue(plan.optJSONObject("cue"));
  }

  public Cue cue() {
    return cue;
  }

  void setCue(Cue next) {
    cue = next;
  }

  /** Whether the recording stands in for this stream's real source. */
  public boolean replays(String stream) {
    return strings("replay").contains(stream);
  }

  /** One of the plan's lists. */
  public List<String> strings(String name) {
    List<String> strings = new ArrayList<>();
    JSONArray list = plan.optJSONArray(name);
    for (int i = 0; list != null && i < list.length(); i++) {
      strings.add(list.optString(i));
    }
    return strings;
  }

  public void emit(String stream, String kind, String key) {
    emit(stream, kind, key, null, null);
  }

  public File file(String name) {
    return new File(plan.optString("folder"), name);
  }

  /** Runs on a thread of the agent's, so that a busy app does not hold up its sources. */
  public synchronized Handler timer() {
    if (timer == null) {
      HandlerThread thread = new HandlerThread("Retake");
      thread.start();
      timer = new Handler(thread.getLooper());
    }
    return timer;
  }

  /** {@code data} and {@code blob} may be null. */
  public void emit(String stream, String kind, String key, JSONObject data, byte[] blob) {
    JSONObject event =
        Json.of("event", "stream", "at", SystemClock.uptimeMillis(), "stream", stream);
    Json.put(event, "kind", kind);
    Json.put(event, "key", key);
    Json.put(event, "data", data);
    port.announce(blob == null ? new Message(event) : new Message(event, blob));
  }

  /** Tells a person, once, of something that is not recorded or not replayed as it should be. */
  public void notice(String stream, String text) {
    synchronized (noticed) {
      if (noticed.size() >= MAX_NOTICES || !noticed.add(text)) {
        return;
      }
    }
    emit(stream, "notice", text, null, null);
  }

  /** Counts an event that was replayed. */
  public void tally(String stream) {
    synchronized (tallies) {
      Integer before = tallies.get(stream);
      tallies.put(stream, before == null ? 1 : before + 1);
    }
  }

  void emitTallies() {
    synchronized (tallies) {
      for (Map.Entry<String, Integer> tally : tallies.entrySet()) {
        emit(tally.getKey(), "tally", "", Json.of("count", tally.getValue()), null);
      }
      tallies.clear();
    }
  }
}
