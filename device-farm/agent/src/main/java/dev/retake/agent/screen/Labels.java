package dev.retake.agent.screen;

import android.text.InputType;
import android.text.method.PasswordTransformationMethod;
import android.view.View;
import android.widget.TextView;
import dev.retake.port.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.json.JSONArray;
import org.json.JSONObject;

/** The text of nodes: bounded, traced to its string resources, and free of passwords. */
public final class Labels {
  private static final int MAX_LENGTH = 10_000;
  private static final String[] FIELDS = {"text", "hint", "description"};

  /** Hiding anything shorter elsewhere on the screen would garble ordinary words. */
  private static final int SHORTEST_SECRET = 4;

  private static final String MASK = "\u2022\u2022\u2022\u2022";

  private final StringNames names = new StringNames();

  /** What each password field holds now. A field stays one when the person shows its content. */
  private final Map<View, StringBuilder> passwordFields = new WeakHashMap<>();

  /** The same values, kept after their fields are gone. */
  private final List<StringBuilder> secrets = new ArrayList<>();

  Labels() {}

  /** Also notes what a password field holds, so that it is hidden wherever else it shows. */
  public boolean isPassword(TextView view) {
    boolean masked = view.getTransformationMethod() instanceof PasswordTransformationMethod;
    if (!passwordFields.containsKey(view) && (masked || isPasswordType(view.getInputType()))) {
      StringBuilder secret = new StringBuilder();
      passwordFields.put(view, secret);
      secrets.add(secret);
    }
    StringBuilder secret = passwordFields.get(view);
    if (secret != null && view.length() > 0) {
      secret.replace(0, secret.length(), view.getText().toString());
    }
    return secret != null;
  }

  void put(
      JSONObject node, View view, CharSequence text, CharSequence hint, CharSequence description) {
    CharSequence[] values = {text, hint, description};
    String label = null;
    for (int i = 0; i < FIELDS.length; i++) {
      if (values[i] != null && values[i].length() > 0) {
        String value = values[i].toString();
        Json.put(node, FIELDS[i], value.substring(0, Math.min(value.length(), MAX_LENGTH)));
        boolean typed = i == 0 && node.has("editable");
        label = label == null && !typed ? value : label;
      }
    }
    List<String> found = label == null ? null : names.of(label, view.getResources());
    Json.put(node, "strings", found == null ? null : new JSONArray(found));
  }

  boolean holdsSecret(String text) {
    for (StringBuilder secret : secrets) {
      if (secret.length() > 0 && text.contains(secret)) {
        return true;
      }
    }
    return false;
  }

  /** Text that is one of the app's own strings gives nothing away, and stays. */
  void hideSecrets(List<JSONObject> nodes) {
    for (StringBuilder secret : secrets) {
      for (int i = 0; secret.length() >= SHORTEST_SECRET && i < nodes.size(); i++) {
        JSONObject node = nodes.get(i);
        for (String field : FIELDS) {
          if (node.has(field) && (!node.has("strings") || node.has("editable"))) {
            Json.put(node, field, node.optString(field).replace(secret, MASK));
          }
        }
      }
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
