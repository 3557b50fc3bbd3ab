package dev.retake.agent.protocol;

import org.json.JSONException;
import org.json.JSONObject;

/** What the manifest of a build for testers tells the agent, in place of a host. */
public final class TesterSettings {
  /** Where recordings are sent. */
  public final String url;

  public final String token;

  /** The JSON of a {@link StreamPlan}. */
  public final JSONObject plan;

  public TesterSettings(JSONObject json) throws JSONException {
    url = json.getString("url");
    token = json.getString("token");
    plan = json.getJSONObject("plan");
  }
}
