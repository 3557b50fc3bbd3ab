package dev.retake.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClockTest {
  @AfterEach
  void reset() {
    Clock.reset();
  }

  @Test
  void timersRunByTimeAndThenInTheOrderOfTheirMaking() {
    Random random = new Random(1);
    List<Long> delays = random.longs(200, 0, 20).boxed().toList();
    List<Integer> expected = new ArrayList<>();
    List<Integer> ran = new ArrayList<>();
    long start = Clock.uptimeMillis();
    for (int i = 0; i < delays.size(); i++) {
      int index = i;
      expected.add(index);
      Clock.afterMillis(
          delays.get(index),
          () -> {
            assertEquals(start + delays.get(index), Clock.uptimeMillis());
            ran.add(index);
          });
    }
    long limit = Clock.after(Clock.toNanos(20));
    delays.forEach(unused -> assertTrue(Clock.runNextTimer(limit)));
    expected.sort(Comparator.comparing(delays::get));
    assertEquals(expected, ran);
  }

  @Test
  void timeMovesToTheLimitPastCancelledTimersAndNotUpToLaterOnes() {
    Clock.afterMillis(1, () -> {}).cancel();
    Clock.afterMillis(11, () -> {});
    long limit = Clock.after(Clock.toNanos(10));
    assertFalse(Clock.runNextTimer(limit));
    assertEquals(limit, Clock.uptimeNanos());
  }

  @Test
  void longIntervalsDoNotOverflow() {
    assertEquals(Long.MAX_VALUE, Clock.after(Clock.toNanos(Long.MAX_VALUE / 2)));
    assertEquals(Clock.uptimeNanos(), Clock.after(-5));
  }

  @Test
  void settingTheClockNeverTurnsTheUptimeBack() {
    long boot = Clock.uptimeMillis();
    Clock.set(0, 7000);
    assertEquals(boot + 7000, Clock.epochMillis());
  }
}
