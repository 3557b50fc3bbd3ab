package dev.retake.agent.screen;

import android.content.res.Resources;
import dev.retake.port.Json;
import java.text.DateFormatSymbols;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.json.JSONArray;
import org.json.JSONObject;

/**
 * Finds the string resources that an app has formatted or joined to make a text. What is left of
 * the text without their words is their arguments, so no argument is ever kept.
 */
final class TemplateIndex {
  /** Stands in the place of a resource's name for the names of months, days and halves of a day. */
  private static final String DATE = "android:date";

  /** The most resources that are remembered as read, since each is tried on every text. */
  private static final int MAX_READS = 4000;

  /** How many resources end the search within one text, which keeps its node small. */
  private static final int MAX_PER_TEXT = 8;

  /**
   * The most characters in a text that is traced. Longer text is a document, and no sentence that
   * was put together.
   */
  private static final int MAX_TEXT_CHARS = 1000;

  private static final int NO_QUANTITY = -1;
  private static final Pattern ARGUMENT =
      Pattern.compile("%(?:\\d+\\$)?[-#+0,(]*\\d*(?:\\.\\d+)?(?:[tT][a-zA-Z]|[a-zA-Z%])");
  private static final Pattern NO_LETTERS = Pattern.compile("[^\\p{L}\\p{M}]+");

  /**
   * The resources that were read, each with its id in the upper half and a plural's quantity in the
   * lower.
   */
  private final Set<Long> reads = new LinkedHashSet<>();

  /** The name of each resource by the words between its arguments, in lower case. */
  private final Map<List<String>, Set<String>> names = new LinkedHashMap<>();

  private final Set<String> dateWords = new HashSet<>();
  private int indexedReads;
  private Locale indexedIn;

  /** Notes that the app has read a resource. The quantity is null unless it is a plural. */
  void noteRead(int id, Integer quantity) {
    if (reads.size() < MAX_READS) {
      reads.add((long) id << 32 | (quantity == null ? NO_QUANTITY : quantity) & 0xffffffffL);
    }
  }

  /** Returns the words of each resource in the text by its name, or null when there are none. */
  JSONObject of(String text, Resources resources) {
    if (text.length() > MAX_TEXT_CHARS) {
      return null;
    }
    index(resources);
    String lower = text.toLowerCase(Locale.ROOT);
    JSONObject found = new JSONObject();
    for (Map.Entry<List<String>, Set<String>> template : names.entrySet()) {
      if (found.length() < MAX_PER_TEXT && occursIn(template.getKey(), lower)) {
        for (String name : template.getValue()) {
          Json.put(found, name, new JSONArray(template.getKey()));
        }
      }
    }
    JSONArray dates = new JSONArray();
    for (String word : NO_LETTERS.split(lower)) {
      if (dateWords.contains(word)) {
        dates.put(word);
      }
    }
    Json.put(found, DATE, dates.length() == 0 ? null : dates);
    return found.length() == 0 ? null : found;
  }

  private static boolean occursIn(List<String> pieces, String text) {
    int from = 0;
    for (String piece : pieces) {
      int at = text.indexOf(piece, from);
      while (at >= 0 && (splitsWord(text, at) || splitsWord(text, at + piece.length()))) {
        at = text.indexOf(piece, at + 1);
      }
      if (at < 0) {
        return false;
      }
      from = at + piece.length();
    }
    return true;
  }

  /**
   * Returns whether an offset lies within a word. Scripts without case, such as Chinese, may have
   * no spaces between their words.
   */
  private static boolean splitsWord(String text, int at) {
    return at > 0
        && at < text.length()
        && Character.isLowerCase(text.charAt(at - 1))
        && Character.isLowerCase(text.charAt(at));
  }

  @SuppressWarnings("deprecation") // Its replacement begins at API 24.
  private void index(Resources resources) {
    Locale locale = resources.getConfiguration().locale;
    if (locale != null && !locale.equals(indexedIn)) {
      indexedIn = locale;
      indexedReads = 0;
      names.clear();
      indexDateWords(DateFormatSymbols.getInstance(locale));
    }
    if (indexedReads < reads.size()) {
      for (long read : new ArrayList<>(reads).subList(indexedReads, reads.size())) {
        add((int) (read >> 32), (int) read, resources);
      }
      indexedReads = reads.size();
    }
  }

  private void indexDateWords(DateFormatSymbols symbols) {
    dateWords.clear();
    String[][] all = {
      symbols.getMonths(),
      symbols.getShortMonths(),
      symbols.getWeekdays(),
      symbols.getShortWeekdays(),
      symbols.getAmPmStrings()
    };
    for (String[] words : all) {
      for (String word : words) {
        for (String part : NO_LETTERS.split(word.toLowerCase(Locale.ROOT))) {
          dateWords.add(part);
        }
      }
    }
    dateWords.remove("");
  }

  private void add(int id, int quantity, Resources resources) {
    try {
      CharSequence template =
          quantity == NO_QUANTITY ? resources.getText(id) : resources.getQuantityText(id, quantity);
      List<String> pieces = new ArrayList<>();
      for (String piece : ARGUMENT.split(template)) {
        if (!piece.trim().isEmpty()) {
          pieces.add(piece.trim().toLowerCase(Locale.ROOT));
        }
      }
      if (!NO_LETTERS.matcher(pieces.toString()).matches()) {
        if (!names.containsKey(pieces)) {
          names.put(pieces, new LinkedHashSet<String>());
        }
        names.get(pieces).add(resources.getResourceEntryName(id));
      }
    } catch (Resources.NotFoundException ofAnotherPackage) {
      // Its text stays untraced.
    }
  }
}
