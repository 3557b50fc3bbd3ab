package dev.retake.device.reflect;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;

class ArgumentMatcherTest {
  private static final Class<?>[] OFFERED = {String.class, int.class, String.class, boolean.class};

  @Test
  void takesTheNextArgumentThatFits() {
    assertArrayEquals(new int[] {1, 2}, select(int.class, CharSequence.class));
    assertNull(select(boolean.class, int.class));
  }

  @Test
  void aLongTakesAnOlderReleasesInt() {
    assertArrayEquals(new int[] {1}, select(long.class));
  }

  @Test
  void theOriginalUsesUpNoArgument() {
    Object[] arguments = {"a", 1, "b", true};
    assertArrayEquals(
        new Object[] {null, "a"},
        ArgumentMatcher.pick(select(Original.class, String.class), arguments));
  }

  private static int[] select(Class<?>... wanted) {
    return ArgumentMatcher.select(wanted, OFFERED);
  }
}
