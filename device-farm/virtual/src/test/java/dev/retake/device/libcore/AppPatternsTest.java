package dev.retake.device.libcore;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class AppPatternsTest {
  @Test
  void classesCoverAllOfUnicode() {
    assertTrue(AppPatterns.matches("\\w+ \\d", "été ٣"));
  }

  @Test
  void icuSyntaxIsTranslated() {
    assertTrue(AppPatterns.matches("[[:alpha:]]+(?#comment)\\U0001F600", "xyz😀"));
    assertFalse(AppPatterns.matches("[[:^digit:]]", "7"));
  }

  @Test
  void quotedTextIsLeftAlone() {
    assertTrue(AppPatterns.matches("\\Q[:alpha:]\\E", "[:alpha:]"));
    assertTrue(AppPatterns.compile("(?#a)", Pattern.LITERAL).matcher("(?#a)").matches());
  }
}
