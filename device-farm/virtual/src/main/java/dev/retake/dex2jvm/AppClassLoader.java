package dev.retake.dex2jvm;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads a translated app as Android would: the platform's classes first, and all others from the
 * app alone, so that its libraries and the host's never meet. The JVM must run with verification
 * off.
 *
 * <p>The loader has no name, so stack traces read as they do on Android.
 */
public final class AppClassLoader extends ClassLoader implements Closeable {
  private static final String CLASS = ".class";
  private static final List<Class<?>> RUNTIME =
      List.of(ArrayData.class, NeverThrown.class, Untranslatable.class);

  static {
    registerAsParallelCapable();
  }

  private final List<ZipFile> jars = new ArrayList<>();
  private final List<String> defined = Collections.synchronizedList(new ArrayList<>());
  private final ApkResources resources;
  private final ClassLoader platform;
  private final Predicate<String> isPlatformClass;
  private final PlatformTypes platformTypes;
  private final ForbiddenNames forbiddenNames;
  private volatile BiFunction<String, byte[], byte[]> adjuster = (name, classFile) -> classFile;

  /**
   * Opens an app.
   *
   * @param jars translated code, in load order
   * @param apk where resources come from
   * @param isPlatformClass whether to ask {@code platform} first for a name like {@code
   *     java.util.Map$Entry}; if it has no such class, the app may
   */
  public AppClassLoader(
      List<Path> jars, Path apk, ClassLoader platform, Predicate<String> isPlatformClass)
      throws IOException {
    // No parent: ServiceLoader would offer the app the providers of the parent's modules.
    super(null);
    this.platform = platform;
    this.isPlatformClass = isPlatformClass;
    this.platformTypes = new PlatformTypes(platform, isPlatformClass);
    this.resources = new ApkResources(apk);
    try {
      for (Path jar : jars) {
        this.jars.add(new ZipFile(jar.toFile()));
      }
    } catch (IOException e) {
      close();
      throw e;
    }
    this.forbiddenNames = new ForbiddenNames(findForbiddenNames());
  }

  /** Sets what may change each class just before it is defined. It gets a name like {@code a/B}. */
  public void adjustWith(BiFunction<String, byte[], byte[]> adjuster) {
    this.adjuster = adjuster;
  }

  private Set<String> findForbiddenNames() {
    Set<String> forbidden = new HashSet<>();
    for (ZipFile jar : jars) {
      // The translator adds this entry to the few jars that need the search.
      if (jar.getEntry("java/") != null) {
        for (String name : classNames(jar)) {
          if (name.startsWith("java/") && platformTypes.apply(name) == LateLinks.Found.NOTHING) {
            forbidden.add(name);
          }
        }
      }
    }
    return forbidden;
  }

  private static List<String> classNames(ZipFile jar) {
    return jar.stream()
        .map(ZipEntry::getName)
        .filter(name -> name.endsWith(CLASS))
        .map(name -> name.substring(0, name.length() - CLASS.length()))
        .toList();
  }

  /** Returns the names of the app's classes, as {@code DexFile.entries} lists them. */
  public List<String> classNames() {
    return jars.stream()
        .flatMap(jar -> classNames(jar).stream())
        .map(name -> name.replace('/', '.'))
        .distinct()
        .toList();
  }

  /** Returns the app's class of this name as it was translated, or null. */
  public byte[] classFile(String name) throws IOException {
    for (ZipFile jar : jars) {
      byte[] classFile = read(jar, forbiddenNames.appName(name).replace('.', '/') + CLASS);
      if (classFile != null) {
        return classFile;
      }
    }
    return null;
  }

  /** Returns the classes that it has loaded so far, each after its supertypes. */
  public List<String> definedNames() {
    return List.copyOf(defined);
  }

  @Override
  protected Class<?> loadClass(String requested, boolean resolve) throws ClassNotFoundException {
    String name = forbiddenNames.definedName(requested);
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded == null) {
        loaded = findOutsideApp(name);
      }
      return loaded != null ? loaded : findClass(name);
    }
  }

  private Class<?> findOutsideApp(String name) {
    for (Class<?> own : RUNTIME) {
      if (own.getName().equals(name)) {
        return own;
      }
    }
    try {
      // The JDK's reflection and proxies generate code that names its internals through us.
      boolean internal = name.startsWith("jdk.internal.");
      return internal || isPlatformClass.test(name) ? platform.loadClass(name) : null;
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.indexOf('/') >= 0) {
      throw new ClassNotFoundException(name);
    }
    String path = forbiddenNames.appName(name).replace('.', '/');
    try {
      for (ZipFile jar : jars) {
        byte[] classFile = read(jar, path + CLASS);
        if (classFile != null) {
          LateLinks.settle(classFile, platformTypes);
          classFile = adjuster.apply(path, forbiddenNames.rename(classFile));
          Class<?> type = defineClass(name, classFile, 0, classFile.length);
          defined.add(name);
          return type;
        }
        byte[] reason = read(jar, path + ".untranslatable");
        if (reason != null) {
          throw Untranslatable.raise(new String(reason, StandardCharsets.UTF_8));
        }
      }
    } catch (IOException | ClassFormatError | SecurityException e) {
      throw Untranslatable.raise(name + ": " + e);
    }
    throw new ClassNotFoundException(name);
  }

  private static byte[] read(ZipFile jar, String name) throws IOException {
    ZipEntry entry = jar.getEntry(name);
    if (entry == null) {
      return null;
    }
    try (InputStream in = jar.getInputStream(entry)) {
      return in.readNBytes((int) entry.getSize());
    }
  }

  @Override
  public URL getResource(String name) {
    return resources.find(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) {
    URL url = getResource(name);
    return Collections.enumeration(url == null ? List.of() : List.of(url));
  }

  @Override
  public void close() throws IOException {
    for (ZipFile jar : jars) {
      jar.close();
    }
    resources.close();
  }
}
