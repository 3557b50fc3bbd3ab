package dev.retake.device.zygote;

import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes each platform class that holds state report when it has been initialized. */
public final class InitializerTransformer implements ClassFileTransformer {
  InitializerTransformer() {
    // Whatever transforming needs must be loaded before loading goes through it.
    SnapshotScope.hasProcessState(null, "");
    new Reporter(new ClassWriter(0), "").visitMethod(0, "<clinit>", "()V", null, null);
    Type.getObjectType("A");
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    return name == null || old != null || isLinked(domain) ? null : watch(loader, name, bytes);
  }

  /**
   * Transforms a class for the linker. One that is not changed at run time can come from the
   * class-data archive.
   */
  public static byte[] watched(String name, byte[] bytes) {
    byte[] changed = watch(InitializerTransformer.class.getClassLoader(), name, bytes);
    return changed == null ? bytes : changed;
  }

  private static boolean isLinked(ProtectionDomain domain) {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL jar = source == null ? null : source.getLocation();
    return jar != null && jar.getPath().endsWith("/linked.jar");
  }

  /** Returns the transformed class, or null if it needs no change. */
  private static byte[] watch(ClassLoader loader, String name, byte[] bytes) {
    if (!SnapshotScope.hasProcessState(loader, name.replace('/', '.'))) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    Reporter reporter = new Reporter(writer, name);
    reader.accept(reporter, 0);
    return reporter.hasInitializer ? writer.toByteArray() : null;
  }

  private static final class Reporter extends ClassVisitor {
    private final String owner;
    boolean hasInitializer;
    private boolean hasVariable;

    Reporter(ClassVisitor next, String owner) {
      super(Opcodes.ASM9, next);
      this.owner = owner;
    }

    /** Raises the class's version to Java 5, before which it cannot name itself as a constant. */
    @Override
    public void visit(
        int version,
        int access,
        String name,
        String signature,
        String parent,
        String[] interfaces) {
      int recent = (version & 0xffff) < Opcodes.V1_5 ? Opcodes.V1_5 : version;
      super.visit(recent, access, name, signature, parent, interfaces);
    }

    @Override
    public FieldVisitor visitField(
        int access, String name, String type, String signature, Object value) {
      hasVariable |= (access & (Opcodes.ACC_STATIC | Opcodes.ACC_FINAL)) == Opcodes.ACC_STATIC;
      return super.visitField(access, name, type, signature, value);
    }

    @Override
    public void visitEnd() {
      if (hasVariable && !hasInitializer) {
        MethodVisitor empty = visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
        empty.visitInsn(Opcodes.RETURN);
        empty.visitMaxs(0, 0);
      }
      super.visitEnd();
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String type, String signature, String[] thrown) {
      MethodVisitor next = super.visitMethod(access, name, type, signature, thrown);
      if (!name.equals("<clinit>")) {
        return next;
      }
      hasInitializer = true;
      return new MethodVisitor(api, next) {
        @Override
        public void visitInsn(int opcode) {
          if (opcode == Opcodes.RETURN) {
            visitLdcInsn(Type.getObjectType(owner));
            visitMethodInsn(
                Opcodes.INVOKESTATIC,
                "dev/retake/kernel/InitializerEvents",
                "done",
                "(Ljava/lang/Class;)V",
                false);
          }
          super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
          super.visitMaxs(stack + 1, locals);
        }
      };
    }
  }
}
