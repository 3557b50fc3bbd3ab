package dev.retake.agent.world;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/**
 * What a source answered, by question. A step gets the answers that it got in the recording, so a
 * question too many or too few in one step leaves the next as it was.
 */
public final class Answers {
  private static final int MAX_WAITING = 20_000;

  private final Stage stage;
  private final Reel reel;

  /** They stand from the start, for an app that asks sooner than it did. */
  private final Reel firstAnswers;

  private final Map<String, ArrayDeque<Clip>> waiting = new HashMap<>();
  private final Map<String, Clip> latest = new HashMap<>();
  private int waitingCount;
  private int step = -1;

  Answers(Stage stage, String stream) {
    this.stage = stage;
    reel = new Reel(stage.file(stream + ".answer"), 0);
    firstAnswers = new Reel(stage.file(stream + ".default"), 0);
  }

  /** Null when this step has no more answers to it. */
  public synchronized Clip next(String key) {
    catchUp();
    ArrayDeque<Clip> own = queue(key);
    while (own.isEmpty()
        && waitingCount < MAX_WAITING
        && reel.peek() != null
        && reel.peek().step <= step) {
      Clip clip = reel.next();
      queue(clip.key).add(clip);
      waitingCount++;
    }
    Clip clip = own.poll();
    if (clip != null) {
      waitingCount--;
      latest.put(key, clip);
    }
    return clip;
  }

  /** The next, or else the one that stands. Null when the recording never asked. */
  public synchronized Clip current(String key) {
    Clip next = next(key);
    return next == null ? latest.get(key) : next;
  }

  private void catchUp() {
    if (step == stage.cue().step) {
      return;
    }
    step = stage.cue().step;
    for (Clip first = firstAnswers.next(); first != null; first = firstAnswers.next()) {
      latest.put(first.key, first);
    }
    for (ArrayDeque<Clip> unused : waiting.values()) {
      if (!unused.isEmpty()) {
        latest.put(unused.peekLast().key, unused.peekLast());
      }
    }
    waiting.clear();
    waitingCount = 0;
    while (reel.peek() != null && reel.peek().step < step) {
      Clip clip = reel.next();
      latest.put(clip.key, clip);
    }
  }

  private ArrayDeque<Clip> queue(String key) {
    ArrayDeque<Clip> queue = waiting.get(key);
    if (queue == null) {
      queue = new ArrayDeque<>();
      waiting.put(key, queue);
    }
    return queue;
  }
}
