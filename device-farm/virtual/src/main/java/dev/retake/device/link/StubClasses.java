package dev.retake.device.link;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Generates empty classes for those that Robolectric's shadows name and this API level lacks. A
 * shadow cannot be loaded without them, and an app must not find them.
 */
public final class StubClasses {
  static final String LIST = "stub-classes.txt";

  /** The graphics library looks this class up as it loads, even in a release that lacks it. */
  static final String RENDERER = "android/graphics/HardwareRenderer";

  private StubClasses() {}

  public static Set<String> names() throws IOException {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(LIST)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .replace('/', '.')
          .lines()
          .collect(Collectors.toSet());
    }
  }

  static byte[] write(String name) {
    ClassWriter type = new ClassWriter(0);
    type.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    if (name.equals(RENDERER)) {
      String takes = "(JL" + RENDERER + "$PictureCapturedCallback;)V";
      type.visitMethod(
          Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE,
          "invokePictureCapturedCallback",
          takes,
          null,
          null);
    }
    return type.toByteArray();
  }
}
