package dev.retake.device.patch;

import dev.retake.device.host.AgentClasses;
import dev.retake.device.host.Feature;
import dev.retake.device.loader.ApplicationLoader;
import dev.retake.device.process.ProcessExit;
import dev.retake.device.reflect.Replaces;
import dev.retake.device.system.SystemServer;
import java.nio.file.Path;

/**
 * Answers what an app asks about its own code, which on a phone is ART's job.
 *
 * <p>Android: {@code DexFile#openDexFile} in
 * libcore/dalvik/src/main/java/dalvik/system/DexFile.java.
 */
final class DexFilePatches {
  private DexFilePatches() {}

  /**
   * Allows only the app's own dex files, which are loaded already. Any other would have to be
   * translated first.
   */
  @Replaces("dalvik.system.DexFile#openDexFile")
  static void open(String path) {
    if (!Path.of(path).startsWith(SystemServer.running().settings.apk().getParent())) {
      throw loadsCode();
    }
  }

  @Replaces({
    "dalvik.system.DexClassLoader#__constructor__",
    "dalvik.system.InMemoryDexClassLoader#__constructor__"
  })
  static Error loadsCode() {
    return ProcessExit.unsupported(Feature.LOADED_CODE.reason());
  }

  @Replaces("dalvik.system.DexFile#getClassNameList")
  static String[] classNames() {
    return ApplicationLoader.get().classNames().stream()
        .filter(
            name ->
                !name.startsWith(AgentClasses.AGENT)
                    && !name.startsWith(AgentClasses.PORT)
                    && !name.startsWith(AgentClasses.STUBS))
        .toArray(String[]::new);
  }

  @Replaces("dalvik.system.DexFile#defineClass")
  static Class<?> define(String name) {
    try {
      return ApplicationLoader.get().loadClass(name.replace('/', '.'));
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }
}
