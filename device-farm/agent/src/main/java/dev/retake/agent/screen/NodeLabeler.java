package dev.retake.agent.screen;

import android.content.res.Resources;
import android.text.InputType;
import android.text.method.PasswordTransformationMethod;
import android.view.View;
import android.widget.TextView;
import dev.retake.port.Json;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.json.JSONArray;
import org.json.JSONObject;

/** Gives nodes their text, cut to a limit and traced to its string resources. */
public final class NodeLabeler {
  /** The most characters that a node keeps of a text, so that a document cannot swamp the tree. */
  static final int MAX_TEXT_CHARS = 10_000;

  private static final String[] FIELDS = {"text", "hint", "description"};

  private final StringResourceIndex names = new StringResourceIndex();
  private final TemplateIndex templates = new TemplateIndex();

  /** The fields that have held a password. A field stays one when the person shows its content. */
  private final Map<View, Boolean> passwordFields = new WeakHashMap<>();

  NodeLabeler() {}

  public boolean isPassword(TextView view) {
    boolean masked = view.getTransformationMethod() instanceof PasswordTransformationMethod;
    if (masked || isPasswordType(view.getInputType())) {
      passwordFields.put(view, true);
    }
    return passwordFields.containsKey(view);
  }

  /** Notes that the app has read a string resource. The quantity is null unless it is a plural. */
  public synchronized void noteRead(int id, Integer quantity) {
    templates.noteRead(id, quantity);
  }

  /** Returns whether the text is the string resource with this name, in whichever language. */
  synchronized boolean isString(CharSequence text, String name, Resources resources) {
    List<String> found = text == null ? null : names.of(text.toString(), resources);
    return found != null && found.contains(name);
  }

  /**
   * Returns the {@code text}, {@code strings} and {@code templates} of a node that shows this text,
   * which may be null.
   */
  public JSONObject ofText(String text, Resources resources) {
    JSONObject node = new JSONObject();
    put(node, resources, text, null, null);
    return node;
  }

  /**
   * Adds a node's texts, with the resources that its label was made of. It is synchronized because
   * any thread may show a toast.
   */
  synchronized void put(
      JSONObject node,
      Resources resources,
      CharSequence text,
      CharSequence hint,
      CharSequence description) {
    CharSequence[] values = {text, hint, description};
    String label = null;
    for (int i = 0; i < FIELDS.length; i++) {
      if (values[i] != null && values[i].length() > 0) {
        String value = values[i].toString();
        Json.put(node, FIELDS[i], value.substring(0, Math.min(value.length(), MAX_TEXT_CHARS)));
        boolean typed = i == 0 && (node.has("editable") || node.has("password"));
        label = label == null && !typed ? value : label;
      }
    }
    List<String> found = label == null ? null : names.of(label, resources);
    Json.put(node, "strings", found == null ? null : new JSONArray(found));
    if (label != null && found == null) {
      Json.put(node, "templates", templates.of(label, resources));
    }
  }

  private static boolean isPasswordType(int type) {
    int variation = type & InputType.TYPE_MASK_VARIATION;
    if ((type & InputType.TYPE_MASK_CLASS) == InputType.TYPE_CLASS_NUMBER) {
      return variation == InputType.TYPE_NUMBER_VARIATION_PASSWORD;
    }
    return (type & InputType.TYPE_MASK_CLASS) == InputType.TYPE_CLASS_TEXT
        && (variation == InputType.TYPE_TEXT_VARIATION_PASSWORD
            || variation == InputType.TYPE_TEXT_VARIATION_VISIBLE_PASSWORD
            || variation == InputType.TYPE_TEXT_VARIATION_WEB_PASSWORD);
  }
}
