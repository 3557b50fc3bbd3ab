package dev.retake.device.probe;

import android.os.Looper;
import dev.retake.device.crash.StackTraces;
import dev.retake.device.host.AgentClasses;
import dev.retake.device.process.AppThreadGroup;
import dev.retake.kernel.Clock;
import dev.retake.port.Crashes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.json.JSONObject;

/** Writes what the app's threads do, as lines of JSON that {@code retake_races::trace} reads. */
final class TraceWriter {

  /**
   * A trace ends with an overflow mark after this many lines, to bound the memory that it takes.
   */
  private static final int MAX_LINES = 3_000_000;

  private static final class ThreadRecord {
    final int number;
    int task = -1;
    boolean isNamed;
    int muted;

    /** This is the submitted work that the thread is in, or null. */
    Object work;

    /** Lists the thread's accesses since it last met another thread. Repeating one adds nothing. */
    final Set<Long> seen = new HashSet<>();

    ThreadRecord(int number) {
      this.number = number;
    }
  }

  /** Tells which task submitted some work. {@code post} is negative once the work has begun. */
  private record Submission(int post, int task) {}

  private final StringBuilder lines = new StringBuilder();
  private final Map<Thread, ThreadRecord> threads = new IdentityHashMap<>();
  private final Map<Object, Integer> objects = new IdentityHashMap<>();
  private final Map<Object, Integer> posted = new IdentityHashMap<>();
  private final Map<Object, Submission> submitted = new IdentityHashMap<>();
  private final Map<Object, Object> futures = new IdentityHashMap<>();
  private final Set<Object> signalled = new HashSet<>();
  private final Map<Object, Integer> sites = new HashMap<>();
  private final Set<Integer> stacksAt = new HashSet<>();
  private int written;
  private int tasks;
  private int posts;
  private int accesses;

  TraceWriter(List<Integer> stacksAt) {
    this.stacksAt.addAll(stacksAt);
    write("process");
  }

  synchronized String take() {
    String taken = lines.toString();
    lines.setLength(0);
    return taken;
  }

  synchronized void mark(String name, boolean opensEvent) {
    ThreadRecord record = current();
    write(
        "mark", record == null ? null : endSegment(record), name, opensEvent, Clock.uptimeMillis());
  }

  synchronized void enter(int site) {
    ThreadRecord record = current();
    if (record != null
        && !record.isNamed
        && record.muted == 0
        && isDescriptive(ProbeSites.get(site).method())) {
      record.isNamed = true;
      write("name", record.task, ProbeSites.get(site).method());
    }
  }

  /** Writes an access. {@code name} completes the site's location, and may be null. */
  synchronized void access(Object owner, int site, String name) {
    ThreadRecord record = current();
    if (record == null || record.muted > 0) {
      return;
    }
    Object key = name == null ? (Object) site : site + " " + name;
    if (!sites.containsKey(key)) {
      ProbeSites.Site at = ProbeSites.get(site);
      sites.put(key, sites.size());
      write(
          "site",
          at.key(),
          at.place(),
          name == null ? at.location() : at.location() + " " + name,
          at.writes());
    }
    int object = owner == null ? 0 : idOf(owner);
    if (record.seen.add((long) object << 32 | sites.get(key))) {
      write("access", record.task, object, sites.get(key));
      if (stacksAt.contains(accesses++)) {
        StringBuilder stack = new StringBuilder();
        Crashes.appendFrames(
            stack, StackTraces.withoutInstrumentation(new Throwable().getStackTrace()));
        write("stack", accesses - 1, stack.toString());
      }
    }
  }

  /** Writes that a message is posted. A negative delay is the front of the queue. */
  synchronized void post(Object message, Thread looper, long delay, boolean overtakes) {
    ThreadRecord record = current();
    posted.remove(message);
    if (record != null) {
      write("post", endSegment(record), idOf(looper), delay, overtakes);
      posted.put(message, posts++);
    }
  }

  synchronized void dispatch(Object message, String kind) {
    ThreadRecord record = current();
    if (record != null) {
      open(record, kind, posted.remove(message));
    }
  }

  /**
   * Writes that work is submitted. {@code queue} is null unless it runs its work one at a time. Of
   * wrappers, the last counts.
   */
  synchronized void submit(Object given, Object queue, long delay) {
    ThreadRecord record = current();
    Object work = futures.getOrDefault(given, given);
    Submission earlier = submitted.get(work);
    if (record != null && (earlier == null || earlier.post < 0 || earlier.task == record.task)) {
      write("post", endSegment(record), queue == null ? null : idOf(queue), delay, false);
      submitted.put(work, new Submission(posts++, record.task));
    }
  }

  synchronized void linkFuture(Object future, Object work) {
    futures.put(future, work);
  }

  synchronized void begin(Object work) {
    ThreadRecord record = current();
    Submission how = submitted.get(work);
    if (record == null || how == null || how.task == record.task || record.work == work) {
      return;
    }
    submitted.put(work, new Submission(-1, how.task));
    record.work = work;
    open(record, "work", how.post < 0 ? null : how.post);
    if (how.post < 0) {
      // A task that repeats follows its own last run.
      sync("awaited", work);
    }
  }

  synchronized void end(Object work) {
    ThreadRecord record = current();
    if (record != null && submitted.containsKey(work)) {
      sync("signal", work);
      record.work = record.work == work ? null : record.work;
    }
  }

  synchronized void fork(Thread thread) {
    ThreadRecord record = current();
    if (record != null) {
      write("post", endSegment(record), null, 0, false);
      posted.put(thread, posts++);
    }
  }

  synchronized void join(Thread thread) {
    ThreadRecord record = current();
    if (record != null && threads.containsKey(thread)) {
      write("join", endSegment(record), threads.get(thread).task);
    }
  }

  synchronized void sync(String kind, Object given) {
    ThreadRecord record = current();
    int object = idOf(futures.getOrDefault(given, given));
    boolean gives = kind.equals("signal") || kind.equals("unlock");
    if (record != null && (gives || signalled.contains(object))) {
      signalled.add(object);
      write(kind, endSegment(record), object);
    }
  }

  synchronized void mute(int by) {
    ThreadRecord record = current();
    if (record != null) {
      record.muted += by;
    }
  }

  /** Returns the current thread's record, or null for the system's threads and the agent's. */
  private ThreadRecord current() {
    Thread thread = Thread.currentThread();
    ThreadRecord record = threads.get(thread);
    if (record == null
        && AppThreadGroup.contains(thread)
        && !thread.getName().equals(AgentClasses.THREAD_NAME)) {
      record = new ThreadRecord(idOf(thread));
      threads.put(thread, record);
      open(record, threads.size() == 1 ? "lifecycle" : "thread", posted.remove(thread));
    }
    return record;
  }

  private void open(ThreadRecord record, String kind, Integer post) {
    record.task = tasks++;
    record.isNamed = false;
    record.muted = 0;
    record.seen.clear();
    boolean isMain = Looper.getMainLooper() == null || Looper.getMainLooper().isCurrentThread();
    write("begin", record.number, isMain, kind, post, Clock.uptimeMillis());
  }

  /** Returns whether a method can name an event, which a constructor or a lambda's class cannot. */
  private static boolean isDescriptive(String method) {
    return !method.endsWith(">") && !method.contains("Lambda") && !method.contains("$r8$");
  }

  private static int endSegment(ThreadRecord record) {
    record.seen.clear();
    return record.task;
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
