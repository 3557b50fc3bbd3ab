package dev.retake.agent.network;

import dev.retake.agent.util.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.json.JSONArray;

/**
 * A request as the recording holds it once it is redacted. Its values may be escaped in another way
 * than the app's, and where it has a stand-in for a credential of the app's own, any value fits.
 */
final class RequestPattern {
  /**
   * The most bytes that a compressed body is unpacked to, so that it cannot fill the app's memory.
   */
  private static final long MAX_BODY_BYTES = 64 << 20;

  private static final char ANY = '\uffff';

  /** Stands for a separator that was escaped, and so separates nothing. */
  private static final char ESCAPED = '\ufffe';

  private static final Pattern ESCAPE =
      Pattern.compile("%(\\p{XDigit}{2})|((?:\\\\u\\p{XDigit}{4})+)|\\\\([\"\\\\/])|\\+");

  private final String method;

  /** The path, the query and the body, each with the character that ends a value in it. */
  private final String[] parts = new String[3];

  private final char[] separators = {'/', '&', '&'};

  /** Makes a pattern in which any value fits each of {@code standIns}, which may be null. */
  RequestPattern(
      RequestNormalizer normalizer, String method, String url, byte[] body, JSONArray standIns) {
    this.method = method;
    String[] halves = url.split("\\?", 2);
    String text = RequestNormalizer.withoutBoundary(gunzipped(body));
    separators[2] = text.startsWith("{") || text.startsWith("[") ? '"' : '&';
    String[] written = {halves[0], halves.length > 1 ? halves[1] : "", text};
    for (int i = 0; i < parts.length; i++) {
      parts[i] = unescaped(written[i], separators[i]);
      for (int at = 0; standIns != null && at < standIns.length(); at++) {
        String standIn = bytesOf(standIns.optString(at)).replace('+', ' ');
        for (String spelling : new String[] {standIn, standIn.replace(separators[i], ESCAPED)}) {
          parts[i] = spelling.isEmpty() ? parts[i] : parts[i].replace(spelling, "" + ANY);
        }
      }
      parts[i] = i == 0 ? parts[i] : normalizer.maskNonces(parts[i]);
    }
  }

  /** Returns whether a live request, which has no stand-ins of that kind, is this one. */
  boolean matches(RequestPattern live) {
    boolean matches = method.equals(live.method);
    for (int i = 0; matches && i < parts.length; i++) {
      matches = matches(parts[i], live.parts[i], separators[i]);
    }
    return matches;
  }

  private static boolean matches(String pattern, String live, char separator) {
    List<String> pieces = new ArrayList<>();
    for (int from = 0, to; from <= pattern.length(); from = to + 1) {
      to = pattern.indexOf(ANY, from) < 0 ? pattern.length() : pattern.indexOf(ANY, from);
      pieces.add(pattern.substring(from, to));
    }
    int at = pieces.get(0).length();
    for (int i = 1; i < pieces.size() && live.startsWith(pieces.get(0)); i++) {
      String piece = pieces.get(i);
      int next =
          i == pieces.size() - 1 ? live.length() - piece.length() : live.indexOf(piece, at + 1);
      int end = live.indexOf(separator, at);
      if (next <= at || !live.startsWith(piece, next) || end >= 0 && end < next) {
        return false;
      }
      at = next + piece.length();
    }
    return at == live.length() && live.startsWith(pieces.get(0));
  }

  /**
   * Undoes the escapes of URLs, forms and JSON. Each character of the text and of the result is a
   * byte.
   */
  private static String unescaped(String text, char separator) {
    StringBuffer result = new StringBuffer();
    Matcher escape = ESCAPE.matcher(text);
    while (escape.find()) {
      StringBuilder meaning = new StringBuilder(escape.group(3) == null ? "" : escape.group(3));
      for (int at = 0; escape.group(2) != null && at < escape.group(2).length(); at += 6) {
        meaning.append((char) Integer.parseInt(escape.group(2).substring(at + 2, at + 6), 16));
      }
      String bytes =
          escape.group(1) != null
              ? "" + (char) Integer.parseInt(escape.group(1), 16)
              : meaning.length() == 0 ? " " : bytesOf(meaning.toString());
      // Base64 in a form has a plus sign that one encoder escapes and another does not.
      bytes = bytes.replace('+', ' ').replace(separator, ESCAPED);
      escape.appendReplacement(result, Matcher.quoteReplacement(bytes));
    }
    return escape.appendTail(result).toString();
  }

  private static String bytesOf(String text) {
    return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
  }

  private static byte[] gunzipped(byte[] body) {
    try {
      return Bytes.read(new GZIPInputStream(new ByteArrayInputStream(body)), MAX_BODY_BYTES);
    } catch (IOException plain) {
      return body;
    }
  }
}
