package dev.retake.device.protocol;

import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONObject;

/**
 * Tells what the probes do besides counting.
 *
 * @param traces whether they write a trace
 * @param stacksAt the numbers of the accesses whose stacks the trace holds
 */
public record ProbeSettings(boolean traces, List<Integer> stacksAt) {
  static ProbeSettings parse(JSONObject json) {
    List<Integer> stacksAt = new ArrayList<>();
    JSONArray numbers = json.optJSONArray("stacks_at");
    for (int i = 0; numbers != null && i < numbers.length(); i++) {
      stacksAt.add(numbers.optInt(i));
    }
    return new ProbeSettings(json.optString("kind").equals("trace"), stacksAt);
  }
}
