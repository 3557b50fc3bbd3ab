package dev.retake.port;

/**
 * Holds the port that a back end leaves for the agent. A back end that shares the app's process has
 * this package on its boot class path, which hides the copy in the APK.
 */
public final class Ports {
  private static volatile Port installed;

  private Ports() {}

  public static void install(Port port) {
    installed = port;
  }

  /** Returns the installed port, or null when nothing drives the app. */
  public static Port installed() {
    return installed;
  }
}
