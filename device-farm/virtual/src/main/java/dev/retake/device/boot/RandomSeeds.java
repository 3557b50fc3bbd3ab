package dev.retake.device.boot;

import dev.retake.device.reflect.HiddenApi;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Seeds the JDK's shared random generators. The JDK would seed each at its first use, differently
 * in each run.
 */
final class RandomSeeds {
  private static final long SEED = 20_260_115;

  private RandomSeeds() {}

  static void seed() {
    try {
      Class<?> math = Class.forName("java.lang.Math$RandomNumberGeneratorHolder");
      HiddenApi.get(math, "randomNumberGenerator", Random.class).setSeed(SEED);
    } catch (ClassNotFoundException changed) {
      throw new IllegalStateException("this JDK's Math is not supported", changed);
    }
    HiddenApi.get(ThreadLocalRandom.class, "seeder", AtomicLong.class).set(SEED);
    HiddenApi.get(Random.class, "seedUniquifier", AtomicLong.class).set(SEED);
  }
}
