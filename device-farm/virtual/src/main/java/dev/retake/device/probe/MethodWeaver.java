package dev.retake.device.probe;

import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Puts the probes into one method. */
final class MethodWeaver implements Opcodes {
  private static final String PROBES = Type.getInternalName(Probes.class);
  private static final String SYNC_PROBES = Type.getInternalName(SyncProbes.class);
  private static final int EXTRA_STACK_SLOTS = 6;
  private static final Set<String> TASKS =
      Set.of(
          "run()V",
          "call()Ljava/lang/Object;",
          "doInBackground([Ljava/lang/Object;)Ljava/lang/Object;");

  private final ClassNode owner;
  private final MethodNode method;
  final boolean isWatched;

  /** This is the first local that the method itself does not use. */
  final int firstFreeLocal;

  private int line;
  private int sites;

  private MethodWeaver(ClassNode owner, MethodNode method, boolean isWatched) {
    this.owner = owner;
    this.method = method;
    this.isWatched = isWatched;
    firstFreeLocal = method.maxLocals + 1;
  }

  static byte[] weave(byte[] classFile, boolean isWatched) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    for (MethodNode method : type.methods) {
      if (method.instructions.size() > 0) {
        new MethodWeaver(type, method, isWatched).weave();
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private void weave() {
    method.maxStack += EXTRA_STACK_SLOTS;
    InsnList entry = new InsnList();
    if (Probes.TRACES_ACCESSES) {
      method.maxLocals = firstFreeLocal;
      InsnList exit = weaveEntryAndExit(entry);
      for (AbstractInsnNode at : method.instructions.toArray()) {
        weave(at, exit);
      }
    }
    if (isWatched && !method.name.startsWith("access$")) {
      entry.add(new LdcInsnNode(site(null, false)));
      entry.add(new MethodInsnNode(INVOKESTATIC, PROBES, "enter", "(I)V"));
    }
    method.instructions.insert(entry);
  }

  /** Adds to what is done on entry, and returns what is done before each return. */
  private InsnList weaveEntryAndExit(InsnList entry) {
    InsnList exit = new InsnList();
    boolean isStatic = (method.access & ACC_STATIC) != 0;
    String[] probes =
        method.name.equals("<clinit>")
            ? new String[] {"initializing", "initialized"}
            : !isStatic && TASKS.contains(method.name + method.desc)
                ? new String[] {"begin", "end"}
                : isWatched && (method.access & ACC_SYNCHRONIZED) != 0
                    ? new String[] {"lock", "unlock"}
                    : null;
    if (probes != null) {
      // Translated code may use the receiver's local for something else.
      entry.add(isStatic ? new LdcInsnNode(owner.name) : new VarInsnNode(ALOAD, 0));
      entry.add(new VarInsnNode(ASTORE, firstFreeLocal - 1));
      for (int i = 0; i < 2; i++) {
        (i == 0 ? entry : exit).add(new VarInsnNode(ALOAD, firstFreeLocal - 1));
        (i == 0 ? entry : exit).add(syncProbe(probes[i], "(Ljava/lang/Object;)V"));
      }
    }
    return exit;
  }

  private void weave(AbstractInsnNode at, InsnList exit) {
    InsnList before = new InsnList();
    InsnList after = new InsnList();
    int opcode = at.getOpcode();
    if (at instanceof LineNumberNode number) {
      line = number.line;
    } else if (opcode >= IRETURN && opcode <= RETURN) {
      exit.forEach(one -> before.add(one.clone(null)));
    } else if (at instanceof FieldInsnNode field && isWatched && isShared(field)) {
      weave(field, before);
    } else if (isWatched && (opcode == MONITORENTER || opcode == MONITOREXIT)) {
      before.add(new InsnNode(DUP));
      boolean enters = opcode == MONITORENTER;
      (enters ? after : before).add(syncProbe(enters ? "lock" : "unlock", "(Ljava/lang/Object;)V"));
    } else if (at instanceof MethodInsnNode call) {
      method.maxLocals =
          Math.max(method.maxLocals, new CallSiteWeaver(this, call).weave(before, after));
    }
    method.instructions.insertBefore(at, before);
    method.instructions.insert(at, after);
  }

  /**
   * Returns whether another thread may see the field. None can yet see what a constructor gives its
   * own object.
   */
  private boolean isShared(FieldInsnNode field) {
    boolean isSetUp =
        method.name.equals("<init>")
            && field.getOpcode() == PUTFIELD
            && field.owner.equals(owner.name);
    return !isSetUp
        && !field.name.contains("$")
        && !field.owner.contains("/R$")
        && Probes.isWatched(field.owner);
  }

  private void weave(FieldInsnNode field, InsnList before) {
    int opcode = field.getOpcode();
    int[] copyOwner =
        switch (opcode) {
          case GETFIELD -> new int[] {DUP};
          case PUTFIELD ->
              Type.getType(field.desc).getSize() == 1
                  ? new int[] {DUP2, POP}
                  : new int[] {DUP2_X1, POP2, DUP_X2};
          default -> new int[] {ACONST_NULL};
        };
    for (int one : copyOwner) {
      before.add(new InsnNode(one));
    }
    String location = field.owner.replace('/', '.') + "." + field.name;
    access(before, "access", location, opcode == PUTFIELD || opcode == PUTSTATIC);
  }

  /** Adds the probe for an access. Its owner or name must be on the stack. */
  void access(InsnList code, String probe, String location, boolean writes) {
    code.add(new LdcInsnNode(site(location, writes)));
    code.add(new MethodInsnNode(INVOKESTATIC, PROBES, probe, "(Ljava/lang/Object;I)V"));
  }

  static MethodInsnNode syncProbe(String name, String type) {
    return new MethodInsnNode(INVOKESTATIC, SYNC_PROBES, name, type);
  }

  private int site(String location, boolean writes) {
    String name = owner.name.replace('/', '.') + "." + method.name.replaceFirst("\\$retake.*", "");
    int key = (owner.name + "." + method.name + method.desc + " " + sites++).hashCode();
    String file = owner.sourceFile == null ? "Unknown Source" : owner.sourceFile;
    String place = name + "(" + file + (line > 0 ? ":" + line : "") + ")";
    return ProbeSites.add(new ProbeSites.Site(key, name, place, location, writes));
  }
}
