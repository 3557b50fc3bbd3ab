package dev.retake.device.reflect;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Reads the names of a framework method's parameters from its debug information. */
final class ParameterNames extends ClassVisitor {
  private final String name;
  private final String descriptor;
  private final Map<Integer, String> bySlot = new HashMap<>();

  private ParameterNames(Executable code) {
    super(Opcodes.ASM9);
    name = code instanceof Method ? code.getName() : "__constructor__";
    descriptor =
        code instanceof Method method
            ? Type.getMethodDescriptor(method)
            : Type.getConstructorDescriptor((Constructor<?>) code);
  }

  static String[] of(Executable code) {
    ParameterNames reader = new ParameterNames(code);
    try {
      new ClassReader(code.getDeclaringClass().getName()).accept(reader, ClassReader.SKIP_FRAMES);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    Type[] types = Type.getArgumentTypes(reader.descriptor);
    String[] names = new String[types.length];
    int slot = Modifier.isStatic(code.getModifiers()) ? 0 : 1;
    for (int i = 0; i < types.length; slot += types[i++].getSize()) {
      names[i] = reader.bySlot.getOrDefault(slot, "");
    }
    return names;
  }

  /** Reads the method itself, or the twin that instrumenting has moved its body to. */
  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] thrown) {
    if (!type.equals(descriptor) || !(method.equals(name) || method.endsWith("$" + name))) {
      return null;
    }
    return new MethodVisitor(api) {
      @Override
      public void visitLocalVariable(
          String local, String type, String signature, Label from, Label to, int slot) {
        bySlot.putIfAbsent(slot, local);
      }
    };
  }
}
