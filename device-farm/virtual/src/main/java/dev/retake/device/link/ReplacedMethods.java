package dev.retake.device.link;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Tells which framework methods a shadow or a patch may replace. It errs towards "may". */
final class ReplacedMethods {
  private static final Pattern FRAMEWORK_TYPE =
      Pattern.compile("L((?:android|com/android|dalvik|libcore)/[^;]+);");

  private final Map<String, Set<String>> shadowedMethods = new HashMap<>();
  private final Set<String> named = new TreeSet<>(Set.of(StubClasses.RENDERER));
  private final Set<String> patched;
  private final Set<String> patchedClasses;

  ReplacedMethods(Path shadowsJar, PatchTable patches) throws IOException {
    patched = patches.targets();
    patchedClasses = patched.stream().map(it -> it.split("#")[0]).collect(Collectors.toSet());
    Map<String, ClassNode> shadows = new HashMap<>();
    try (ZipFile jar = new ZipFile(shadowsJar.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class")) {
          ClassNode shadow = new ClassNode();
          new ClassReader(FrameworkLinker.read(jar, entry)).accept(shadow, ClassReader.SKIP_CODE);
          shadows.put(shadow.name, shadow);
          Stream.concat(
                  shadow.methods.stream().map(it -> it.desc),
                  shadow.fields.stream().map(it -> it.desc))
              .flatMap(types -> FRAMEWORK_TYPE.matcher(types).results())
              .forEach(type -> named.add(type.group(1)));
        }
      }
    }
    for (ClassNode shadow : shadows.values()) {
      String target = targetOf(shadow);
      for (ClassNode up = shadow; target != null && up != null; up = shadows.get(up.superName)) {
        Set<String> names = shadowedMethods.computeIfAbsent(target, unused -> new HashSet<>());
        for (MethodNode method : up.methods) {
          names.add(method.name);
          if (value(method.visibleAnnotations, "methodName") instanceof String other) {
            names.add(other);
          }
        }
      }
    }
  }

  /** Returns the framework's classes in the shadows' signatures, of whichever release. */
  Set<String> namedByShadows() {
    return named;
  }

  /** Returns whether instances get a shadow object, which shadows of other classes may ask for. */
  boolean hasShadow(String className) {
    return shadowedMethods.containsKey(className);
  }

  boolean mayChange(String className) {
    return hasShadow(className) || patchedClasses.contains(className);
  }

  boolean mayReplace(String className, String method, boolean isNative) {
    Set<String> names = RealClasses.contains(className) ? null : shadowedMethods.get(className);
    return patched.contains(className + "#" + method)
        || isNative && UnshadowedNatives.areInLibrary(className)
        || names != null && (isNative || names.contains(method));
  }

  /** Fails if a patch names a method that is not there, since it would silently do nothing. */
  void requireAllPatchesFound() throws IOException {
    List<String> missing = new ArrayList<>();
    for (String target : patched) {
      String[] parts = target.split("#");
      ClassNode owner = new ClassNode();
      new ClassReader(parts[0]).accept(owner, ClassReader.SKIP_CODE);
      if (owner.methods.stream().noneMatch(method -> method.name.equals(parts[1]))) {
        missing.add(target);
      }
    }
    if (!missing.isEmpty()) {
      throw new IllegalStateException("this framework has no " + missing);
    }
  }

  private static String targetOf(ClassNode shadow) {
    if (value(shadow.visibleAnnotations, "className") instanceof String name) {
      return name;
    }
    return value(shadow.visibleAnnotations, "value") instanceof Type type
        ? type.getClassName()
        : null;
  }

  private static Object value(List<AnnotationNode> annotations, String key) {
    for (AnnotationNode annotation :
        annotations == null ? List.<AnnotationNode>of() : annotations) {
      boolean robolectric = annotation.desc.startsWith("Lorg/robolectric/annotation/");
      for (int i = 0;
          robolectric && annotation.values != null && i < annotation.values.size();
          i += 2) {
        if (annotation.values.get(i).equals(key)) {
          return annotation.values.get(i + 1);
        }
      }
    }
    return null;
  }
}
