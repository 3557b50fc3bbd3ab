package dev.retake.device.crash;

import dev.retake.device.host.AgentClasses;
import dev.retake.device.loader.ApplicationLoader;
import dev.retake.dex2jvm.AppClassLoader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.robolectric.RuntimeEnvironment;

/**
 * Tells what a phone of this API level would certainly lack. It reads the app's classes and those
 * of the framework's own jar, before this device has linked or hidden any.
 */
final class PhoneClassPath implements Closeable {
  /** Lists the packages of Android's Java library, which the JDK's replaces here. */
  private static final List<String> LIBCORE =
      List.of(
          "com.android.okhttp.",
          "com.android.org.",
          "dalvik.",
          "java.",
          "javax.crypto.",
          "javax.net.",
          "javax.security.",
          "javax.sql.",
          "jdk.",
          "libcore.",
          "org.apache.harmony.",
          "org.w3c.dom.",
          "org.xml.sax.",
          "sun.");

  /** Lists the other packages of which a phone has more than the framework's jar, and our own. */
  private static final List<String> OUTSIDE_THE_JAR =
      List.of(
          "android.net.http.",
          "android.net.rtp.",
          "android.net.sip.",
          "android.test.",
          "com.android.internal.",
          "junit.",
          "$java.",
          AgentClasses.AGENT,
          "dev.retake.device.",
          "dev.retake.dex2jvm.",
          "dev.retake.kernel.",
          AgentClasses.PORT,
          AgentClasses.STUBS);

  /**
   * Lists the packages whose JDK classes have every member that Android's pass on to a subclass.
   */
  private static final Set<String> COMPLETE_PACKAGES =
      Set.of("java.io", "java.lang", "java.util", "java.util.concurrent");

  /**
   * Lists the methods of threads, their groups and the security manager that only Android still
   * has.
   */
  private static final Set<String> REMOVED_FROM_THE_JDK =
      Set.of(
          "allowThreadSuspension",
          "checkAwtEventQueueAccess",
          "checkMemberAccess",
          "checkSystemClipboardAccess",
          "checkTopLevelWindow",
          "countStackFrames",
          "destroy",
          "resume",
          "stop",
          "suspend");

  private final AppClassLoader app = ApplicationLoader.get();
  private final ZipFile framework;

  PhoneClassPath() throws IOException {
    framework = new ZipFile(RuntimeEnvironment.getAndroidFrameworkJarPath().toFile());
  }

  static boolean isInLibcore(String name) {
    return LIBCORE.stream().anyMatch(name::startsWith);
  }

  /** Returns whether neither the app nor the platform would have a class of this name. */
  boolean lacksClass(String name) throws IOException {
    return app.classFile(name) == null && platformLacks(name);
  }

  boolean platformLacks(String name) throws IOException {
    return !isInLibcore(name)
        && OUTSIDE_THE_JAR.stream().noneMatch(name::startsWith)
        && !ApplicationLoader.mayBeInSharedLibrary(name)
        && frameworkClassFile(name) == null;
  }

  /**
   * Returns whether the member's owner would neither declare nor inherit it; see {@link
   * MissingMember#isDeclaredIn}.
   */
  boolean lacksMember(MissingMember member, boolean orAbstract)
      throws IOException, ClassNotFoundException {
    Class<?> owner = app.loadClass(member.owner());
    if (isOfJdk(owner) || owner.getName().startsWith(AgentClasses.STUBS)) {
      return false;
    }
    // A constructor is not inherited.
    for (Class<?> type : member.name().equals("<init>") ? List.of(owner) : supertypes(owner)) {
      if (mayDeclare(type, member, orAbstract)) {
        return false;
      }
    }
    return true;
  }

  private boolean mayDeclare(Class<?> type, MissingMember member, boolean orAbstract)
      throws IOException {
    if (type.isInterface() && type.getName().startsWith("org.robolectric.")) {
      // Instrumenting adds these to the framework's classes.
      return false;
    } else if (isOfJdk(type)) {
      boolean isThreadLike =
          Stream.of(Thread.class, ThreadGroup.class).anyMatch(type::equals)
              || type.getName().equals("java.lang.SecurityManager");
      return !type.isInterface() && !COMPLETE_PACKAGES.contains(type.getPackageName())
          || isThreadLike && REMOVED_FROM_THE_JDK.contains(member.name());
    }
    // A phone may use the app's copy of a class that the framework's jar has for the system alone.
    byte[] own = app.classFile(type.getName());
    if (own != null && (type.getClassLoader() == app || type.getName().startsWith("com."))) {
      return member.isDeclaredIn(own, orAbstract);
    }
    byte[] original = frameworkClassFile(type.getName());
    return original == null || member.isDeclaredIn(original, orAbstract);
  }

  private static boolean isOfJdk(Class<?> type) {
    return type.getModule().isNamed();
  }

  /** Returns the type itself, and all that it extends or implements. */
  private static List<Class<?>> supertypes(Class<?> type) {
    List<Class<?>> all = new ArrayList<>(List.of(type));
    for (int i = 0; i < all.size(); i++) {
      List<Class<?>> direct = new ArrayList<>();
      Collections.addAll(direct, all.get(i).getInterfaces());
      direct.add(all.get(i).getSuperclass());
      direct.stream().filter(it -> it != null && !all.contains(it)).forEach(all::add);
    }
    return all;
  }

  private byte[] frameworkClassFile(String name) throws IOException {
    ZipEntry entry = framework.getEntry(name.replace('.', '/') + ".class");
    if (entry == null) {
      return null;
    }
    try (InputStream in = framework.getInputStream(entry)) {
      return in.readAllBytes();
    }
  }

  @Override
  public void close() throws IOException {
    framework.close();
  }
}
