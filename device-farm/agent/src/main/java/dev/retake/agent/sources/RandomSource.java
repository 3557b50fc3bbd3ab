package dev.retake.agent.sources;

import android.os.Looper;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.streams.RecordedEvent;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.streams.ValueCodec;
import dev.retake.port.Json;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Records and replays randomness. A generator that the app makes gets a recorded seed. What it
 * draws from others is recorded.
 */
public final class RandomSource extends Source {
  /**
   * Whether the numbers are to differ from a virtual device's usual ones, which are the same each
   * time.
   */
  private final boolean reseeds;

  private volatile boolean hasDrawnFresh;

  public RandomSource(StreamContext context) {
    super(context, "random");
    reseeds = context.plan.reseeds;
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
        && (replays || reseeds || context.records)) {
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
      if (call.receiver.getClass() == Random.class && (replays || reseeds || context.records)) {
        ((Random) call.receiver).setSeed(seed());
      }
    } else if (call.thrown() == null
        && !call.hook.name.equals("shuffle")
        && isShared(call.receiver)) {
      boolean fills = call.hook.name.equals("nextBytes");
      Object drawn = fills ? call.argument(0) : call.result();
      Object value = draw(fills ? "bytes " + ((byte[]) drawn).length : callKey(call), drawn);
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

  /**
   * Records a draw, or returns the recorded one. A draw that the recording lacks is a real one,
   * since a repeated value could hang a loop.
   */
  private Object draw(String call, Object real) {
    String key = Looper.myLooper() == Looper.getMainLooper() ? call : call + " elsewhere";
    RecordedEvent event = replays ? answers.next(key) : null;
    if (event != null) {
      context.countReplayed(name);
      return ValueCodec.decode(event.data.opt("value"));
    } else if (context.records) {
      record("draw", key, Json.of("value", ValueCodec.encode(real)), null);
    } else if (replays && !hasDrawnFresh) {
      hasDrawnFresh = true;
      context.emit(name, "fresh", "");
    }
    return real;
  }
}
