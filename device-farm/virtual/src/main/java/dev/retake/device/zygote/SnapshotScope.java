package dev.retake.device.zygote;

import java.util.Set;

/** Decides which state belongs to a process, and which to the JVM that outlives it. */
final class SnapshotScope {
  private static final String[] PLATFORM = {
    "android.",
    "com.android.",
    "dalvik.",
    "dev.retake.device.",
    "dev.retake.dex2jvm.",
    "dev.retake.port.",
    "libcore.",
    "org.apache.",
    "org.robolectric.RuntimeEnvironment",
    "org.robolectric.fakes.",
    "org.robolectric.res.",
    "org.robolectric.shadows.",
  };

  /**
   * Lists what is never restored: caches of what never changes, our own plumbing, and handles that
   * finalizers may yet give back.
   */
  private static final String[] JVM_STATE = {
    "android.icu.",
    "com.android.icu.",
    "dev.retake.device.host.HostLink",
    "dev.retake.device.link.",
    "dev.retake.device.patch.TimePatches",
    "dev.retake.device.probe.ProbeSites",
    "dev.retake.device.protocol.",
    "dev.retake.device.reflect.",
    "dev.retake.device.window.FrameBuffer",
    "dev.retake.device.zygote.",
    "dev.retake.kernel.",
    "libcore.util.NativeAllocationRegistry",
    "org.bouncycastle.",
    "org.robolectric.internal.",
    "org.robolectric.res.android.NativeObjRegistry",
    "org.robolectric.util.",
  };

  /** Lists the JDK's classes with settings and counters that an app can change. */
  private static final Set<String> JDK =
      Set.of(
          "java.lang.Math$RandomNumberGeneratorHolder",
          "java.lang.Thread",
          "java.lang.Thread$ThreadNumbering",
          "java.net.Authenticator",
          "java.net.CookieHandler",
          "java.net.HttpURLConnection",
          "java.net.ProxySelector",
          "java.net.ResponseCache",
          "java.net.URL",
          "java.util.Collections",
          "java.util.Locale",
          "java.util.Random",
          "java.util.TimeZone",
          "java.util.Timer",
          "java.util.concurrent.Executors$DefaultThreadFactory",
          "java.util.concurrent.ForkJoinPool",
          "java.util.concurrent.ThreadLocalRandom",
          "javax.net.ssl.HttpsURLConnection",
          "javax.net.ssl.SSLContext",
          "sun.security.jca.Providers");

  private static final Set<String> JDK_CONTAINERS =
      Set.of(
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.concurrent.locks");

  private static final ClassLoader OURS = SnapshotScope.class.getClassLoader();

  private SnapshotScope() {}

  static boolean hasProcessState(Class<?> type) {
    return !type.isHidden() && hasProcessState(type.getClassLoader(), type.getName());
  }

  static boolean hasProcessState(ClassLoader loader, String name) {
    return loader == null
        ? JDK.contains(name)
        : loader == OURS && startsWithAny(name, PLATFORM) && !startsWithAny(name, JVM_STATE);
  }

  /** Returns whether the fields that this class declares are put back in its instances. */
  static boolean isRestored(Class<?> type) {
    if (type.getClassLoader() == OURS) {
      // It counts its users, and those of an ended process still leave through their finalizers.
      return !startsWithAny(type.getName(), JVM_STATE)
          && !type.getName().equals("android.content.res.AssetManager");
    }
    return JDK_CONTAINERS.contains(type.getPackageName()) && !type.getName().contains("Locale")
        || type.getName().equals("java.lang.AbstractStringBuilder");
  }

  private static boolean startsWithAny(String name, String[] starts) {
    for (String start : starts) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
