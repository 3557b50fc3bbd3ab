package dev.retake.device.host;

import org.json.JSONObject;

/** Holds the faults that the host has injected: a lost network, and unmounted shared storage. */
public final class Outages {
  private static volatile boolean network;
  private static volatile boolean storage;

  private Outages() {}

  public static boolean isNetworkLost() {
    return network;
  }

  public static boolean isStorageLost() {
    return storage;
  }

  /** Takes the host's description of the outages, without telling the app. */
  public static void set(JSONObject outages) {
    network = outages.optBoolean("network");
    storage = outages.optBoolean("storage");
  }
}
