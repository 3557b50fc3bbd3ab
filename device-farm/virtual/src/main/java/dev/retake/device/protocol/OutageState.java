package dev.retake.device.protocol;

import org.json.JSONObject;

/** Tells whether the device has lost its network, and its shared storage. */
public record OutageState(boolean network, boolean storage) {
  static OutageState parse(JSONObject json) {
    return new OutageState(json.optBoolean("network"), json.optBoolean("storage"));
  }
}
