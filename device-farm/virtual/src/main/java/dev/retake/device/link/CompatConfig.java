package dev.retake.device.link;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Tells which of Android's behaviour changes are off for an app, going by its target SDK.
 *
 * <p>Android: {@code CompatConfig#getDisabledChanges} in
 * frameworks/base/services/core/java/com/android/server/compat/CompatConfig.java.
 */
public final class CompatConfig {
  /** Names the file in which the linker gathers the framework's descriptions of its changes. */
  static final String RESOURCE = "compat-changes.xml";

  static final Pattern CHANGE = Pattern.compile("<compat-change [^>]*>");

  private static final Pattern ID = Pattern.compile(" id=\"(\\d+)\"");
  private static final Pattern SINCE = Pattern.compile(" enable(Since|After)TargetSdk=\"(\\d+)\"");

  private CompatConfig() {}

  public static long[] disabledFor(int targetSdk) {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(RESOURCE)) {
      return CHANGE
          .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .map(MatchResult::group)
          .filter(change -> isOff(change, targetSdk))
          .flatMap(change -> ID.matcher(change).results())
          .mapToLong(id -> Long.parseLong(id.group(1)))
          .toArray();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static boolean isOff(String change, int targetSdk) {
    return change.contains(" disabled=\"true\"")
        || SINCE.matcher(change).results().anyMatch(gate -> targetSdk < firstTarget(gate));
  }

  private static int firstTarget(MatchResult gate) {
    return Integer.parseInt(gate.group(2)) + (gate.group(1).equals("After") ? 1 : 0);
  }
}
