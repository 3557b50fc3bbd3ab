package dev.retake.device.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Puts probes around one call, which may submit work, wait for it, or use shared state. */
final class CallSiteWeaver implements Opcodes {
  private static final String ONE = "(Ljava/lang/Object;)V";
  private static final String TWO = "(Ljava/lang/Object;Ljava/lang/Object;)V";
  private static final Set<String> WORK =
      Set.of("java.lang.Runnable", "java.util.concurrent.Callable", "java.util.TimerTask");
  private static final String COLLECTIONS =
      "java/util/(concurrent/)?\\w*(List|Map|Set|Vector)|android/util/\\w*(Array|Map|Cache)";
  private static final String VIEWS =
      "android/(view/View|view/MenuItem|widget/(?!Toast|\\w*Adapter)\\w+)";

  private final MethodWeaver weaver;
  private final MethodInsnNode call;

  /** Lists the receiver, if there is one, and then the arguments. */
  private final List<Type> operands = new ArrayList<>();

  private final InsnList first = new InsnList();
  private final InsnList last = new InsnList();

  CallSiteWeaver(MethodWeaver weaver, MethodInsnNode call) {
    this.weaver = weaver;
    this.call = call;
    if (call.getOpcode() != INVOKESTATIC) {
      operands.add(Type.getObjectType(call.owner));
    }
    operands.addAll(List.of(Type.getArgumentTypes(call.desc)));
  }

  /** Adds the probes, and returns how many locals the method now needs. */
  int weave(InsnList before, InsnList after) {
    if (!operands.isEmpty()) {
      weaveWork();
    }
    if (!operands.isEmpty() && operands.getFirst().getSort() == Type.OBJECT) {
      weaveWait();
    }
    if (weaver.isWatched && call.getOpcode() != INVOKESTATIC && !call.name.equals("<init>")) {
      weaveUse();
    }
    if (first.size() + last.size() == 0) {
      return 0;
    }
    for (int i = operands.size() - 1; i >= 0; i--) {
      before.add(new VarInsnNode(operands.get(i).getOpcode(ISTORE), local(i)));
    }
    before.add(first);
    for (int i = 0; i < operands.size(); i++) {
      before.add(load(i));
    }
    after.add(last);
    return local(operands.size());
  }

  private void weaveWork() {
    int work = find(type -> WORK.contains(type.getClassName()));
    boolean isStatic = call.getOpcode() == INVOKESTATIC;
    if (call.name.equals("<init>")) {
      if (work > 0 && call.owner.equals("java/util/concurrent/FutureTask")) {
        add(last, "linkFuture", TWO, load(0), load(work));
      }
    } else if (!isStatic
        && call.name.startsWith("execute")
        && call.desc.endsWith(")Landroid/os/AsyncTask;")) {
      add(first, "execute", TWO, load(0), orNull(operands.size() > 2 ? 1 : -1));
    } else if (work > 0 && !isStatic && !call.owner.startsWith("android/")) {
      int delay = find(type -> type.equals(Type.LONG_TYPE));
      add(
          first,
          "submit",
          "(Ljava/lang/Object;Ljava/lang/Object;JLjava/lang/Object;)V",
          load(0),
          load(work),
          delay < 0 ? new InsnNode(LCONST_0) : load(delay),
          orNull(find(type -> type.getClassName().equals("java.util.concurrent.TimeUnit"))));
      if (call.desc.endsWith("Future;")) {
        add(last, "linkFuture", TWO, new InsnNode(DUP), load(work));
      }
    }
  }

  /**
   * Probes a call that waits or signals. A library's own queues and monitors serve many ends, and
   * would put unrelated work in order.
   */
  private void weaveWait() {
    String what = call.owner + "." + call.name;
    boolean isOwn = weaver.isWatched;
    if (call.desc.equals("()V") && call.name.equals("start")) {
      add(first, "start", ONE, load(0));
    } else if (call.name.equals("join") && call.desc.endsWith(")V")) {
      add(last, "join", ONE, load(0));
    } else if (!call.name.matches(
        "countDown|complete.*|open|release|notify.*|signal.*|put|offer|await|get|join|block|acquire|wait|take|poll|lock|unlock|makeCompleting.*|getState.*")) {
      return;
    } else if (what.matches(
            ".*/CountDownLatch.countDown|.*/CompletableFuture.complete\\w*|.*/ConditionVariable.open|kotlinx/.*\\.makeCompleting.*")
        || isOwn
            && what.matches(
                ".*/Semaphore.release|.*\\.notify(All)?|.*/Condition.signal(All)?|.*Blocking\\w+.(put|offer)")) {
      add(first, "signal", ONE, load(0));
    } else if (what.matches(
            ".*/CountDownLatch.await|.*(Future|FutureTask|AsyncTask).(get|join)|.*/ConditionVariable.block|kotlinx/.*\\.getState.*")
        || isOwn
            && what.matches(
                ".*/Semaphore.acquire|.*/JdkHooks.wait|.*/Condition.await|.*Blocking\\w+.(take|poll)")) {
      add(last, "awaited", ONE, load(0));
    } else if (isOwn && what.matches("java/util/concurrent/locks/.*\\.(un)?lock")) {
      add(call.name.equals("lock") ? last : first, call.name, ONE, load(0));
    }
  }

  private void weaveUse() {
    String owner = call.owner;
    String name = call.name;
    int text = find(type -> type.getClassName().equals("java.lang.String"));
    if (owner.startsWith("android/content/SharedPreferences") && text == 1) {
      use("accessNamed", 1, "the preference", name.startsWith("put") || name.equals("remove"));
    } else if (owner.endsWith("SQLiteDatabase")
        && text > 0
        && name.matches("(query|insert|replace|update|delete).*")) {
      use("accessNamed", text, "the table", !name.startsWith("query"));
    } else if (owner.endsWith("SQLiteDatabase") && name.matches("rawQuery|execSQL|close")) {
      use("access", 0, "the database", !name.equals("rawQuery"));
    } else if (name.matches(
            "(set|get|is)(Text|Checked|Visibility|Visible|Enabled|Progress|Adapter|Selection|Image.+)|append")
        && owner.matches(VIEWS)) {
      String property =
          name.equals("append")
              ? "Text"
              : name.replaceFirst("set|get|is", "").replaceFirst("Image.+", "Image");
      use(
          "access",
          0,
          "a view's " + property.toLowerCase(Locale.ROOT),
          !name.matches("(get|is).*"));
    } else if (owner.matches(COLLECTIONS) || owner.equals("android/widget/ArrayAdapter")) {
      boolean writes =
          name.matches("(add|put|remove|retain|set|clear|sort|insert|append|delete).*");
      use("access", 0, "the contents of a collection", writes);
    }
  }

  private void use(String probe, int operand, String location, boolean writes) {
    first.add(load(operand));
    weaver.access(first, probe, location, writes);
  }

  private static void add(InsnList code, String probe, String type, AbstractInsnNode... arguments) {
    List.of(arguments).forEach(code::add);
    code.add(MethodWeaver.syncProbe(probe, type));
  }

  /** Returns the index of the first argument that fits, or -1. */
  private int find(Predicate<Type> fits) {
    for (int i = call.getOpcode() == INVOKESTATIC ? 0 : 1; i < operands.size(); i++) {
      if (fits.test(operands.get(i))) {
        return i;
      }
    }
    return -1;
  }

  private AbstractInsnNode orNull(int operand) {
    return operand < 0 ? new InsnNode(ACONST_NULL) : load(operand);
  }

  private VarInsnNode load(int operand) {
    return new VarInsnNode(operands.get(operand).getOpcode(ILOAD), local(operand));
  }

  private int local(int operand) {
    return weaver.firstFreeLocal
        + operands.subList(0, operand).stream().mapToInt(Type::getSize).sum();
  }
}
