package dev.retake.device.protocol;

import dev.retake.agent.protocol.JsonValues;
import dev.retake.agent.protocol.StreamPlan;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Is the first request for each process.
 *
 * @param certificates the texts of the PEM files that the device trusts besides its own
 * @param probes the probes to put into the app's code, or null for none
 * @param plan the JSON of the agent's {@link StreamPlan}, or null when the app's sources are left
 *     alone
 * @param bare whether the agent is given no port, so that it makes its own as on a phone
 * @param tasks the tasks that an earlier process saved, which the host does not read
 */
public record BootRequest(
    BootSettings settings,
    DisplayConfig screen,
    boolean wallClock,
    List<String> certificates,
    ProbeSettings probes,
    OutageState outages,
    JSONObject plan,
    boolean bare,
    JSONArray tasks) {

  public static BootRequest parse(JSONObject json) throws JSONException {
    BootSettings settings = BootSettings.parse(json);
    JSONObject plan = json.optJSONObject("plan");
    if (plan != null) {
      StreamPlan.setFolders(plan, json.getString("world"), settings.keys().toString());
    }
    return new BootRequest(
        settings,
        DisplayConfig.parse(json.getJSONObject("screen")),
        json.getBoolean("wall_clock"),
        JsonValues.strings(json.getJSONArray("certificates")),
        json.isNull("probes") ? null : ProbeSettings.parse(json.getJSONObject("probes")),
        OutageState.parse(json.getJSONObject("outages")),
        plan,
        json.optBoolean("bare"),
        json.getJSONArray("tasks"));
  }
}
