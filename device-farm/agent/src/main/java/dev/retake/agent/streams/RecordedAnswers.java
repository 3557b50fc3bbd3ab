package dev.retake.agent.streams;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/**
 * What a source answered in the recording, by key. A step gets the answers that it got then, so a
 * call too many or too few in one step leaves the next as it was.
 */
public final class RecordedAnswers {
  /** The most answers of a step that are held in memory while one key is searched for. */
  private static final int MAX_WAITING = 20_000;

  private final StreamContext context;
  private final EventReader events;

  /**
   * The first answer for each key. These hold from the start, for an app that asks sooner than it
   * did.
   */
  private final EventReader firstAnswers;

  private final Map<String, ArrayDeque<RecordedEvent>> waiting = new HashMap<>();
  private final Map<String, RecordedEvent> latest = new HashMap<>();
  private int waitingCount;
  private int step = -1;

  RecordedAnswers(StreamContext context, String stream) {
    this.context = context;
    events = new EventReader(context.file(stream + ".answer"), 0);
    firstAnswers = new EventReader(context.file(stream + ".default"), 0);
  }

  /** Consumes this step's next answer for a key, or returns null when it has no more. */
  public synchronized RecordedEvent next(String key) {
    catchUp();
    ArrayDeque<RecordedEvent> own = queue(key);
    while (own.isEmpty()
        && waitingCount < MAX_WAITING
        && events.peek() != null
        && events.peek().step <= step) {
      RecordedEvent event = events.next();
      queue(event.key).add(event);
      waitingCount++;
    }
    RecordedEvent event = own.poll();
    if (event != null) {
      waitingCount--;
      latest.put(key, event);
    }
    return event;
  }

  /**
   * Returns the next answer for a key, or else the latest. Returns null when the recording never
   * asked.
   */
  public synchronized RecordedEvent current(String key) {
    RecordedEvent next = next(key);
    return next == null ? latest.get(key) : next;
  }

  private void catchUp() {
    if (step == context.marker().step) {
      return;
    }
    step = context.marker().step;
    for (RecordedEvent first = firstAnswers.next(); first != null; first = firstAnswers.next()) {
      latest.put(first.key, first);
    }
    for (ArrayDeque<RecordedEvent> unused : waiting.values()) {
      if (!unused.isEmpty()) {
        latest.put(unused.peekLast().key, unused.peekLast());
      }
    }
    waiting.clear();
    waitingCount = 0;
    while (events.peek() != null && events.peek().step < step) {
      RecordedEvent event = events.next();
      latest.put(event.key, event);
    }
  }

  private ArrayDeque<RecordedEvent> queue(String key) {
    ArrayDeque<RecordedEvent> queue = waiting.get(key);
    if (queue == null) {
      queue = new ArrayDeque<>();
      waiting.put(key, queue);
    }
    return queue;
  }
}
