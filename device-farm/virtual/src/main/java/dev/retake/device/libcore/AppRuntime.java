package dev.retake.device.libcore;

import android.os.Build;
import dev.retake.device.host.Logcat;
import dev.retake.device.process.AppThreadGroup;
import java.io.IOException;
import java.util.Map;

/** Makes {@code System} and {@code Runtime} answer the app as they do on Android. */
public final class AppRuntime {
  private static final int PROCESSORS = 4;
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "http.agent", "Dalvik/2.1.0 (Linux; U; Android " + Build.VERSION.RELEASE + ")",
          "java.runtime.name", "Android Runtime",
          "java.specification.version", "0.9",
          "java.vendor", "The Android Project",
          "java.version", "0",
          "java.vm.name", "Dalvik",
          "java.vm.vendor", "The Android Project",
          "java.vm.version", "2.1.0",
          "os.arch", "aarch64",
          "os.name", "Linux");

  private AppRuntime() {}

  public static void exit(int status) {
    throw AppThreadGroup.exit("it called System.exit(" + status + ")");
  }

  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  /**
   * Pretends to load a native library. Many apps load one that they never call, so only a call is
   * unsupported.
   */
  public static void load(String library) {
    Logcat.info("The native library " + library + " is not loaded: this device cannot run it");
  }

  public static void load(Runtime runtime, String library) {
    load(library);
  }

  public static String getProperty(String name) {
    return getProperty(name, null);
  }

  public static String getProperty(String name, String fallback) {
    return PROPERTIES.getOrDefault(name, System.getProperty(name, fallback));
  }

  /** Returns the same number on every host, since thread pools are sized by it. */
  public static int availableProcessors(Runtime runtime) {
    return PROCESSORS;
  }

  public static Process exec(Runtime runtime, String command) throws IOException {
    throw new IOException("Cannot run program \"" + command + "\": error=13, Permission denied");
  }

  public static Process exec(Runtime runtime, String[] command) throws IOException {
    return exec(runtime, command[0]);
  }

  public static Process start(ProcessBuilder builder) throws IOException {
    return exec(null, builder.command().getFirst());
  }
}
