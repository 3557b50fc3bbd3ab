package dev.retake.device.libcore;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives the app Android's regular expressions, which are ICU's, by rewriting the syntax that the
 * JDK's lack.
 *
 * <p>Android: {@code PatternNative} in
 * external/icu/android_icu4j/libcore_bridge/src/java/com/android/icu/util/regex/PatternNative.java.
 */
public final class AppPatterns {
  /**
   * Matches the syntax that only ICU has. Escapes and quotations are matched too, so that nothing
   * inside them is taken for syntax.
   */
  private static final Pattern ICU_ONLY =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|$)|\\\\U(\\p{XDigit}{8})|\\\\.|(\\(\\?#[^)]*\\))|\\[:(\\^?)([a-z]+):]",
          Pattern.DOTALL);

  private static final Map<String, String> POSIX_CLASSES =
      Map.of(
          "alnum", "IsAlnum",
          "alpha", "IsAlphabetic",
          "blank", "IsBlank",
          "cntrl", "IsControl",
          "digit", "IsDigit",
          "lower", "IsLowercase",
          "punct", "IsPunctuation",
          "space", "IsWhite_Space",
          "upper", "IsUppercase",
          "xdigit", "IsHex_Digit");

  private AppPatterns() {}

  public static Pattern compile(String regex) {
    return compile(regex, 0);
  }

  /**
   * Compiles an ICU pattern. In ICU, {@code \w}, {@code \d}, {@code \s} and ignoring case always
   * cover all of Unicode.
   */
  public static Pattern compile(String regex, int flags) {
    boolean literal = (flags & Pattern.LITERAL) != 0;
    String translated =
        literal
            ? regex
            : ICU_ONLY.matcher(regex).replaceAll(it -> Matcher.quoteReplacement(translate(it)));
    return Pattern.compile(translated, flags | Pattern.UNICODE_CHARACTER_CLASS);
  }

  public static boolean matches(String regex, CharSequence text) {
    return compile(regex).matcher(text).matches();
  }

  public static boolean matchedBy(String text, String regex) {
    return matches(regex, text);
  }

  public static String replaceAll(String text, String regex, String replacement) {
    return compile(regex).matcher(text).replaceAll(replacement);
  }

  public static String replaceFirst(String text, String regex, String replacement) {
    return compile(regex).matcher(text).replaceFirst(replacement);
  }

  public static String[] split(String text, String regex) {
    return split(text, regex, 0);
  }

  public static String[] split(String text, String regex, int limit) {
    return regex.length() == 1 ? text.split(regex, limit) : compile(regex).split(text, limit);
  }

  private static String translate(MatchResult found) {
    if (found.group(1) != null) {
      return "\\x{" + found.group(1) + "}";
    } else if (found.group(2) != null) {
      return "";
    } else if (found.group(4) != null && POSIX_CLASSES.containsKey(found.group(4))) {
      return (found.group(3).isEmpty() ? "\\p{" : "\\P{") + POSIX_CLASSES.get(found.group(4)) + "}";
    }
    return found.group();
  }
}
