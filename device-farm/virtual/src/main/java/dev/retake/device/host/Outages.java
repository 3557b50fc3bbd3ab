package dev.retake.device.host;

import dev.retake.device.protocol.OutageState;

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
  public static void set(OutageState outages) {
    network = outages.network();
    storage = outages.storage();
  }
}
