package dev.retake.agent.streams;

import android.os.Looper;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.world.Clip;
import dev.retake.agent.world.Source;
import dev.retake.agent.world.Stage;
import dev.retake.agent.world.Values;
import dev.retake.port.Json;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** A generator that the app makes gets a recorded seed. What it draws from others is recorded. */
public final class Randomness extends Source {
  /** A virtual device gives the same numbers each time, unless it is told otherwise. */
  private final boolean reseeds;

  private volatile boolean hasDrawnFresh;

  public Randomness(Stage stage) {
    super(stage, "random");
    reseeds = stage.plan.optBoolean("reseeds");
  }

  @Override
  protected void before(Call call) {
    if (reseeds && call.receiver instanceof ThreadLocalRandom) {
      ((Random) call.receiver).nextLong();
    } else if (reseeds && call.receiver == null) {
      Math.random();
    }
    if (call.hook.name.equals("shuffle")
        && call.argument(0) != null
        && (replays || reseeds || stage.records)) {
      Random seeded = new Random(seed());
      try {
        Collections.shuffle((List<?>) call.argument(0), seeded);
        call.answer(null);
      } catch (RuntimeException refused) {
        // The real call throws the same.
      }
    }
  }

  @Override
  protected void after(Call call) {
    if (call.hook.kind == Hook.Kind.CONSTRUCTOR) {
      // A subclass is not constructed yet, so its own setSeed cannot be called.
      if (call.receiver.getClass() == Random.class && (replays || reseeds || stage.records)) {
        ((Random) call.receiver).setSeed(seed());
      }
    } else if (call.thrown() == null
        && !call.hook.name.equals("shuffle")
        && isShared(call.receiver)) {
      boolean fills = call.hook.name.equals("nextBytes");
      Object drawn = fills ? call.argument(0) : call.result();
      Object value = draw(fills ? "bytes " + ((byte[]) drawn).length : question(call), drawn);
      if (fills) {
        System.arraycopy(value, 0, drawn, 0, ((byte[]) drawn).length);
      } else {
        call.answer(value);
      }
    }
  }

  private static boolean isShared(Object generator) {
    return generator == null
        || generator instanceof SecureRandom
        || generator instanceof ThreadLocalRandom;
  }

  private long seed() {
    return (Long) draw("seed", new Random().nextLong() + (reseeds ? 1 : 0));
  }

  /** A draw that the recording lacks is a real one, since a repeated value could hang a loop. */
  private Object draw(String question, Object real) {
    String key = Looper.myLooper() == Looper.getMainLooper() ? question : question + " elsewhere";
    Clip clip = replays ? answers.next(key) : null;
    if (clip != null) {
      stage.tally(name);
      return Values.decode(clip.data.opt("value"));
    } else if (stage.records) {
      record("draw", key, Json.of("value", Values.encode(real)), null);
    } else if (replays && !hasDrawnFresh) {
      hasDrawnFresh = true;
      stage.emit(name, "fresh", "");
    }
    return real;
  }
}
