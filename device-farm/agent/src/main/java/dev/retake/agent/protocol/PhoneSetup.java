package dev.retake.agent.protocol;

import dev.retake.port.Json;
import org.json.JSONObject;

/** The first message on the agent's socket, which the app waits for before it starts. */
public final class PhoneSetup {
  /** The JSON of a {@link StreamPlan}, or null when the app's sources are left alone. */
  public final JSONObject plan;

  /** The factor by which time limits are stretched on a slow device. */
  public final int patience;

  /** The locale for the agent to give the app, or null to leave it to the device. */
  public final String locale;

  public PhoneSetup(JSONObject json) {
    plan = json.optJSONObject("plan");
    patience = json.optInt("patience", 1);
    locale = Json.string(json, "locale");
  }
}
