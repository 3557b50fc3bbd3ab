package dev.retake.device.boot;

import dev.retake.device.host.Death;
import dev.retake.device.host.Settings;
import dev.retake.device.link.StandIns;
import dev.retake.device.probe.Probes;
import dev.retake.dex2jvm.AppClassLoader;
import dev.retake.dex2jvm.Untranslatable;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** The app's class loader, which sees of the JVM only what a phone's boot class path would have. */
public final class AppLoader {
  private static final List<String> PLATFORM =
      List.of(
          "android.",
          "com.android.",
          "dalvik.",
          "java.",
          "javax.crypto.",
          "javax.microedition.",
          "javax.net.",
          "javax.security.",
          "javax.sql.",
          "javax.xml.",
          "libcore.",
          "org.apache.harmony.",
          "org.json.",
          "org.w3c.dom.",
          "org.xml.sax.",
          "org.xmlpull.v1.",
          "sun.",
          "dev.retake.device.libcore.",
          "dev.retake.device.probe.",
          "dev.retake.kernel.",
          "dev.retake.port.");

  /** Packages within those that are on the JVM's class path for other reasons. */
  private static final List<String> NOT_PLATFORM =
      List.of("android.support.", "android.arch.", "javax.xml.stream.", "javax.xml.catalog.");

  /** The library {@code org.apache.http.legacy}. */
  private static final List<String> APACHE_HTTP =
      List.of("org.apache.commons.codec.", "org.apache.commons.logging.", "org.apache.http.");

  private static volatile AppClassLoader loader;
  private static volatile boolean hasApacheHttp;

  private AppLoader() {}

  static void open(Settings settings) throws IOException {
    Untranslatable.setListener(why -> Death.unsupported("a method cannot be translated: " + why));
    ClassLoader platform = AppLoader.class.getClassLoader();
    Set<String> standIns = StandIns.names();
    loader =
        new AppClassLoader(
            settings.classes(),
            settings.apk(),
            platform,
            name -> isPlatform(name) && !standIns.contains(name));
    loader.adjustWith(Probes::adjust);
  }

  public static void offerApacheHttp(boolean offered) {
    hasApacheHttp = offered;
  }

  public static AppClassLoader get() {
    return loader;
  }

  private static boolean isPlatform(String className) {
    return hasApacheHttp && APACHE_HTTP.stream().anyMatch(className::startsWith)
        || PLATFORM.stream().anyMatch(className::startsWith)
            && NOT_PLATFORM.stream().noneMatch(className::startsWith);
  }
}
