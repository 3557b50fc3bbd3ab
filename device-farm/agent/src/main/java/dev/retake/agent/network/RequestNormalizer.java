package dev.retake.agent.network;

import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes from a request the values that differ each time it is made, such as nonces. */
final class RequestNormalizer {
  private static final String NONCE_NAMES =
      "_|t|ts|cb|r|rnd|rand|random|sig|state|[\\w.-]*(?:nonce|timestamp|signature|cache_?bust\\w*|request_?id|trace_?id|challenge|verifier)";

  /** Matches a time since 1970, a UUID, or a long run of letters and digits. */
  private static final Pattern NONCE_VALUE =
      Pattern.compile(
          "\\b1\\d{9}(?:\\d{3})?\\b|\\b\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\b|\\b(?=[a-zA-Z]*\\d)(?=\\d*[a-zA-Z])\\p{Alnum}{24,}\\b");

  private static final Pattern BOUNDARY = Pattern.compile("\\A--(\\S+)\r\n");

  private final Pattern named;

  /**
   * Makes a normalizer. {@code privateNames} is a pattern of the names whose values a recording
   * holds only as stand-ins.
   */
  RequestNormalizer(String privateNames) {
    String names = "(?:" + NONCE_NAMES + "|" + privateNames + ")";
    named =
        Pattern.compile(
            "(?i)((?:^|[?&])"
                + names
                + "=)[^&]*|(\""
                + names
                + "\"\\s*:\\s*)(?:\"(?:[^\"\\\\]|\\\\.){0,2000}+\"|[\\d.]+)");
  }

  /**
   * Returns a key that is equal for requests that differ only in such values. The path is kept as
   * it is, since that says what is asked for.
   */
  String keyOf(String method, String url, byte[] body) {
    String[] parts = url.split("\\?", 2);
    return method
        + " "
        + parts[0]
        + "?"
        + maskNonces(parts.length > 1 ? parts[1] : "")
        + " "
        + maskNonces(withoutBoundary(body)).hashCode();
  }

  /**
   * Returns the body with a character for each byte, and without the random boundary between its
   * parts.
   */
  static String withoutBoundary(byte[] body) {
    String text = new String(body, StandardCharsets.ISO_8859_1);
    Matcher boundary = BOUNDARY.matcher(text);
    return boundary.find() ? text.replace(boundary.group(1), "") : text;
  }

  String maskNonces(String text) {
    return NONCE_VALUE.matcher(named.matcher(text).replaceAll("$1$2*")).replaceAll("*");
  }
}
