package dev.retake.agent.screen;

import android.content.res.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the string resources that have a given value. Views do not say where their text is from.
 */
final class StringResourceIndex {
  /** The id of an app's own resource package, in the top byte of a resource id. */
  private static final int APP_PACKAGE = 0x7f000000;

  /** How many resource types are probed for strings and arrays. Android defines fewer than this. */
  private static final int MAX_TYPES = 40;

  /** The most names that are kept for one value, since a common word may have dozens. */
  private static final int MAX_NAMES = 4;

  /**
   * How many of a type's first ids are asked for its name, since shrinking may have removed some.
   */
  private static final int PROBED_IDS = 8;

  /**
   * How many missing ids in a row are taken for the end of a type. Shrinking leaves gaps among
   * them.
   */
  private static final int LONGEST_GAP = 64;

  /** The names of Android's own strings that its widgets show. Most have no public id. */
  private static final String[] COMMON =
      ("ok cancel copy paste cut selectAll action_menu_overflow_description"
              + " action_bar_up_description action_bar_home_description action_mode_done"
              + " searchview_description_search searchview_description_clear"
              + " searchview_description_submit")
          .split(" ");

  /** Matches a string with only signs before or after it, such as "Name:". */
  private static final Pattern PUNCTUATED =
      Pattern.compile(
          "([^\\p{L}\\p{N}]{0,4})([\\p{L}\\p{N}].{0,200}?)([^\\p{L}\\p{N}]{0,4})", Pattern.DOTALL);

  private final Map<String, List<String>> byValue = new HashMap<>();
  private Locale indexedIn;

  /** Returns the names of the resources that have this value, or null when there are none. */
  @SuppressWarnings("deprecation") // Its replacement begins at API 24.
  List<String> of(String value, Resources resources) {
    Locale locale = resources.getConfiguration().locale;
    if (locale != null && !locale.equals(indexedIn)) {
      indexedIn = locale;
      index(resources);
    }
    List<String> names = byValue.get(value);
    Matcher parts = names == null ? PUNCTUATED.matcher(value) : null;
    if (parts != null && parts.matches() && byValue.containsKey(parts.group(2))) {
      names = new ArrayList<>();
      for (String name : byValue.get(parts.group(2))) {
        names.add(parts.group(1) + "{" + name + "}" + parts.group(3));
      }
    }
    return names;
  }

  private void index(Resources resources) {
    byValue.clear();
    for (String name : COMMON) {
      add(resources, resources.getIdentifier(name, "string", "android"), "android:", false);
    }
    // An array's items come second, so that they never crowd out a string's own name.
    for (String wanted : new String[] {"string", "array"}) {
      for (int type = 1; type <= MAX_TYPES; type++) {
        int first = APP_PACKAGE | type << 16;
        if (wanted.equals(typeName(resources, first))) {
          for (int id = first, gap = 0; gap < LONGEST_GAP && id <= (first | 0xffff); id++) {
            gap = add(resources, id, "", wanted.equals("array")) ? 0 : gap + 1;
          }
          break;
        }
      }
    }
  }

  private static String typeName(Resources resources, int first) {
    for (int id = first; id < first + PROBED_IDS; id++) {
      try {
        return resources.getResourceTypeName(id);
      } catch (Resources.NotFoundException gap) {
        // The next entry may exist.
      }
    }
    return null;
  }

  private boolean add(Resources resources, int id, String prefix, boolean isArray) {
    try {
      String name = prefix + resources.getResourceEntryName(id);
      if (isArray) {
        CharSequence[] items = resources.getTextArray(id);
        for (int i = 0; i < items.length; i++) {
          if (items[i] != null) {
            // With its length, since a later build may have put another item in this place.
            put(items[i].toString(), name + "[" + i + "/" + items.length + "]");
          }
        }
      } else {
        put(resources.getString(id), name);
      }
      return true;
    } catch (Resources.NotFoundException gap) {
      return false;
    }
  }

  private void put(String value, String name) {
    if (!byValue.containsKey(value)) {
      byValue.put(value, new ArrayList<String>());
    }
    if (byValue.get(value).size() < MAX_NAMES) {
      byValue.get(value).add(name);
    }
  }
}
