package dev.retake.device.probe;

import android.os.Looper;
import dev.retake.device.boot.Blame;
import dev.retake.device.boot.Frames;
import dev.retake.kernel.Clock;
import dev.retake.port.Crashes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.json.JSONArray;
import org.json.JSONObject;

/** What the app's threads do, as lines of JSON that {@code retake_races::trace} reads. */
final class Trace {
  private static final int MAX_LINES = 3_000_000;

  private static final class Runner {
    final int number;
    int task = -1;
    boolean isNamed;
    int muted;

    /** The handed work that it is in, if any. */
    Object work;

    /** What it has done since it last met another thread. Doing that again adds nothing. */
    final Set<Long> seen = new HashSet<>();

    Runner(int number) {
      this.number = number;
    }
  }

  /** {@code post} is negative once the work has begun. */
  private record Handed(int post, int task) {}

  private final StringBuilder lines = new StringBuilder();
  private final Map<Thread, Runner> runners = new IdentityHashMap<>();
  private final Map<Object, Integer> objects = new IdentityHashMap<>();
  private final Map<Object, Integer> posted = new IdentityHashMap<>();
  private final Map<Object, Handed> handed = new IdentityHashMap<>();
  private final Map<Object, Object> futures = new IdentityHashMap<>();
  private final Set<Object> signalled = new HashSet<>();
  private final Map<Object, Integer> sites = new HashMap<>();
  private final Set<Integer> stacksAt = new HashSet<>();
  private int written;
  private int tasks;
  private int posts;
  private int accesses;

  Trace(JSONArray stacksAt) {
    for (int i = 0; i < stacksAt.length(); i++) {
      this.stacksAt.add(stacksAt.optInt(i));
    }
    write("process");
  }

  synchronized String take() {
    String taken = lines.toString();
    lines.setLength(0);
    return taken;
  }

  synchronized void mark(String name, boolean opensEvent) {
    Runner runner = current();
    write("mark", runner == null ? null : cut(runner), name, opensEvent, Clock.uptimeMillis());
  }

  synchronized void enter(int site) {
    Runner runner = current();
    if (runner != null
        && !runner.isNamed
        && runner.muted == 0
        && isTelling(Sites.get(site).method())) {
      runner.isNamed = true;
      write("name", runner.task, Sites.get(site).method());
    }
  }

  /** {@code name} completes the site's location, and may be null. */
  synchronized void access(Object owner, int site, String name) {
    Runner runner = current();
    if (runner == null || runner.muted > 0) {
      return;
    }
    Object key = name == null ? (Object) site : site + " " + name;
    if (!sites.containsKey(key)) {
      Sites.Site at = Sites.get(site);
      sites.put(key, sites.size());
      write(
          "site",
          at.key(),
          at.place(),
          name == null ? at.location() : at.location() + " " + name,
          at.writes());
    }
    int object = owner == null ? 0 : idOf(owner);
    if (runner.seen.add((long) object << 32 | sites.get(key))) {
      write("access", runner.task, object, sites.get(key));
      if (stacksAt.contains(accesses++)) {
        StringBuilder stack = new StringBuilder();
        Crashes.appendFrames(stack, Frames.asOnAPhone(new Throwable().getStackTrace()));
        write("stack", accesses - 1, stack.toString());
      }
    }
  }

  /** A negative delay is the front of the queue. */
  synchronized void post(Object message, Thread looper, long delay, boolean overtakes) {
    Runner runner = current();
    posted.remove(message);
    if (runner != null) {
      write("post", cut(runner), idOf(looper), delay, overtakes);
      posted.put(message, posts++);
    }
  }

  synchronized void dispatch(Object message, String kind) {
    Runner runner = current();
    if (runner != null) {
      open(runner, kind, posted.remove(message));
    }
  }

  /** {@code queue} is null unless it runs its work one at a time. Of wrappers, the last counts. */
  synchronized void hand(Object given, Object queue, long delay) {
    Runner runner = current();
    Object work = futures.getOrDefault(given, given);
    Handed earlier = handed.get(work);
    if (runner != null && (earlier == null || earlier.post < 0 || earlier.task == runner.task)) {
      write("post", cut(runner), queue == null ? null : idOf(queue), delay, false);
      handed.put(work, new Handed(posts++, runner.task));
    }
  }

  synchronized void standsFor(Object future, Object work) {
    futures.put(future, work);
  }

  synchronized void begin(Object work) {
    Runner runner = current();
    Handed how = handed.get(work);
    if (runner == null || how == null || how.task == runner.task || runner.work == work) {
      return;
    }
    handed.put(work, new Handed(-1, how.task));
    runner.work = work;
    open(runner, "work", how.post < 0 ? null : how.post);
    if (how.post < 0) {
      // A task that repeats follows its own last run.
      sync("awaited", work);
    }
  }

  synchronized void end(Object work) {
    Runner runner = current();
    if (runner != null && handed.containsKey(work)) {
      sync("signal", work);
      runner.work = runner.work == work ? null : runner.work;
    }
  }

  synchronized void fork(Thread thread) {
    Runner runner = current();
    if (runner != null) {
      write("post", cut(runner), null, 0, false);
      posted.put(thread, posts++);
    }
  }

  synchronized void join(Thread thread) {
    Runner runner = current();
    if (runner != null && runners.containsKey(thread)) {
      write("join", cut(runner), runners.get(thread).task);
    }
  }

  synchronized void sync(String kind, Object given) {
    Runner runner = current();
    int object = idOf(futures.getOrDefault(given, given));
    boolean gives = kind.equals("signal") || kind.equals("unlock");
    if (runner != null && (gives || signalled.contains(object))) {
      signalled.add(object);
      write(kind, cut(runner), object);
    }
  }

  synchronized void mute(int by) {
    Runner runner = current();
    if (runner != null) {
      runner.muted += by;
    }
  }

  /** Null for the system's threads and the agent's. */
  private Runner current() {
    Thread thread = Thread.currentThread();
    Runner runner = runners.get(thread);
    if (runner == null && Blame.isOfApp(thread) && !thread.getName().equals("Retake")) {
      runner = new Runner(idOf(thread));
      runners.put(thread, runner);
      open(runner, runners.size() == 1 ? "lifecycle" : "thread", posted.remove(thread));
    }
    return runner;
  }

  private void open(Runner runner, String kind, Integer post) {
    runner.task = tasks++;
    runner.isNamed = false;
    runner.muted = 0;
    runner.seen.clear();
    boolean isMain = Looper.getMainLooper() == null || Looper.getMainLooper().isCurrentThread();
    write("begin", runner.number, isMain, kind, post, Clock.uptimeMillis());
  }

  /** A constructor, or a class that the compiler has made for a lambda, says little of an event. */
  private static boolean isTelling(String method) {
    return !method.endsWith(">") && !method.contains("Lambda") && !method.contains("$r8$");
  }

  private static int cut(Runner runner) {
    runner.seen.clear();
    return runner.task;
  }

  private int idOf(Object object) {
    return written > MAX_LINES ? 0 : objects.computeIfAbsent(object, unused -> objects.size() + 1);
  }

  private void write(String kind, Object... fields) {
    if (++written >= MAX_LINES) {
      lines.append(written == MAX_LINES ? "{\"overflow\":[]}\n" : "");
      return;
    }
    lines.append("{\"").append(kind).append("\":[");
    for (int i = 0; i < fields.length; i++) {
      lines.append(i == 0 ? "" : ",");
      lines.append(fields[i] instanceof String text ? JSONObject.quote(text) : fields[i]);
    }
    lines.append("]}\n");
  }
}
