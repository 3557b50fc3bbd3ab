package dev.retake.agent.schedule;

import android.os.SystemClock;
import dev.retake.agent.world.Clip;
import dev.retake.agent.world.Reel;
import dev.retake.agent.world.Stage;
import java.util.LinkedList;

/**
 * The recorded order of events, and whose turn it is. An event claims the first open place that has
 * its name, in this step or the next. All its methods are called under one lock.
 */
final class Order {
  /** How long past its recorded time an event waits for those before it. */
  static final long PATIENCE_MILLIS = 1000;

  private static final int WINDOW = 4096;

  /** One recorded event. */
  static final class Place {
    final Clip clip;
    boolean isClaimed;
    boolean isPassed;

    /** It is not the recording's, and only waits until that has ended. */
    boolean isAfterTheEnd;

    long deadline;

    /** Wakes the event that has claimed it. */
    Runnable wake;

    Place(Clip clip) {
      this.clip = clip;
    }
  }

  private final Stage stage;
  private final Reel reel;
  private final LinkedList<Place> places = new LinkedList<>();

  /** How many loopers are in an event. */
  private int running;

  /** The step after which the next one is so late that nothing waits for it any more. */
  private int overdueStep = -1;

  private boolean isFree;

  Order(Stage stage) {
    this.stage = stage;
    reel = new Reel(stage.file("schedule.turn"), stage.cue().step);
  }

  /** Null for an event that was never recorded. */
  Place claim(String name, Runnable wake) {
    if (isFree) {
      return null;
    }
    int step = stage.cue().step;
    while (places.size() < WINDOW && reel.peek() != null) {
      places.add(new Place(reel.next()));
    }
    int nextStep = -1;
    for (Place place : places) {
      if (place.clip.step > step) {
        nextStep = nextStep < 0 ? place.clip.step : nextStep;
        if (place.clip.step > nextStep || overdueStep == step) {
          break;
        }
      }
      if (!place.isClaimed && place.clip.key.equals(name)) {
        place.isClaimed = true;
        place.wake = wake;
        place.deadline =
            Math.max(SystemClock.uptimeMillis(), stage.cue().due(place.clip)) + PATIENCE_MILLIS;
        return place;
      }
    }
    Clip last = places.isEmpty() || reel.peek() != null ? null : places.peekLast().clip;
    if (last != null && last.step == step && stage.plan.optBoolean("ends_in_crash")) {
      // It may be what the crash came before, and so was never recorded.
      Place after = new Place(last);
      after.isClaimed = true;
      after.isAfterTheEnd = true;
      after.wake = wake;
      after.deadline =
          Math.max(SystemClock.uptimeMillis(), stage.cue().due(last)) + PATIENCE_MILLIS / 2;
      places.add(after);
      return after;
    }
    // Once the recording has ended, there is nothing to be unlike.
    if (!places.isEmpty() && overdueStep != step) {
      stage.emit("schedule", "unrecorded", name);
    }
    return null;
  }

  /** Whether the event may run now. If so, it has had its turn. */
  boolean mayRun(Place place) {
    if (place.isPassed) {
      return true;
    }
    boolean isLate = SystemClock.uptimeMillis() >= place.deadline;
    if (isLate && place.isAfterTheEnd) {
      places.remove(place);
      wakeFirst();
      return true;
    } else if (isLate && place.clip.step > stage.cue().step && places.peek() != place) {
      overdueStep = stage.cue().step;
      place.isClaimed = false;
      return true;
    }
    // Those that have come are not missing, and go first.
    while (isLate && !places.peek().isClaimed) {
      giveUpOnFirst();
    }
    if (places.peek() != place
        || running > 0 && !place.clip.data.optBoolean("overlaps") && !isLate) {
      if (isLate) {
        wakeFirst();
      }
      return false;
    }
    places.poll();
    stage.tally("schedule");
    wakeFirst();
    return true;
  }

  /** Input cannot wait, so whatever should have come before it is given up on. */
  void pass(String name) {
    for (Place place : places) {
      if (place.clip.step > stage.cue().step) {
        return;
      } else if (place.clip.key.equals(name)) {
        while (places.peek() != place) {
          giveUpOnFirst();
        }
        places.poll();
        wakeFirst();
        return;
      }
    }
  }

  boolean hasEventsBefore(int step) {
    while (!isFree && places.isEmpty() && reel.peek() != null) {
      places.add(new Place(reel.next()));
    }
    return !places.isEmpty() && places.peek().clip.step < step;
  }

  void giveUpOnEventsBefore(int step) {
    while (hasEventsBefore(step)) {
      giveUpOnFirst();
    }
    wakeFirst();
  }

  /** Lets go of all that waits, and puts nothing in order any more. */
  void free() {
    isFree = true;
    for (Place place = places.poll(); place != null; place = places.poll()) {
      place.isPassed = true;
      if (place.isClaimed) {
        place.wake.run();
      }
    }
  }

  /** An event that was taken back before its turn. */
  void release(Place place) {
    place.isClaimed = false;
    if (place.isAfterTheEnd) {
      places.remove(place);
    }
  }

  /** Returns whether another looper is in an event. */
  boolean enter() {
    return running++ > 0;
  }

  void leave() {
    running--;
    wakeFirst();
  }

  boolean isBusy() {
    return running > 0;
  }

  private void giveUpOnFirst() {
    Place first = places.poll();
    first.isPassed = true;
    if (first.isClaimed) {
      first.wake.run();
    } else if (!first.clip.key.equals(Schedule.INPUT)) {
      stage.emit("schedule", "missing", first.clip.key);
    }
  }

  private void wakeFirst() {
    if (!places.isEmpty() && places.peek().isClaimed) {
      places.peek().wake.run();
    }
  }
}
