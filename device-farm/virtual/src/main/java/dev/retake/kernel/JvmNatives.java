package dev.retake.kernel;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls the JVM's own primitives, whose callers in the JDK now call {@link JdkHooks} instead. */
final class JvmNatives {
  private static final Object UNSAFE;
  private static final Method PARK;
  private static final Method UNPARK;
  private static final Method START;
  private static final Method YIELD;
  private static final Method SLEEP;
  private static final Method INTERRUPT;
  private static final Field INTERRUPTED;

  static {
    try {
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      UNSAFE = unsafe.getMethod("getUnsafe").invoke(null);
      PARK = unsafe.getMethod("park", boolean.class, long.class);
      UNPARK = unsafe.getMethod("unpark", Object.class);
      START = Thread.class.getDeclaredMethod("start0");
      YIELD = Thread.class.getDeclaredMethod("yield0");
      SLEEP =
          Thread.class.getDeclaredMethod(
              Runtime.version().feature() > 21 ? "sleepNanos0" : "sleep0", long.class);
      INTERRUPT = Thread.class.getDeclaredMethod("interrupt0");
      INTERRUPTED = Thread.class.getDeclaredField("interrupted");
      INTERRUPT.setAccessible(true);
      INTERRUPTED.setAccessible(true);
      SLEEP.setAccessible(true);
      START.setAccessible(true);
      YIELD.setAccessible(true);
    } catch (ReflectiveOperationException changed) {
      throw new IllegalStateException("this JDK's threads are not supported", changed);
    }
  }

  private JvmNatives() {}

  static void park(boolean absolute, long time) {
    call(PARK, UNSAFE, absolute, time);
  }

  static void unpark(Object thread) {
    call(UNPARK, UNSAFE, thread);
  }

  static void start(Thread thread) {
    call(START, thread);
  }

  static void sleep(long nanos) {
    call(SLEEP, null, nanos);
  }

  /** Interrupts a thread without {@code Thread.interrupt}, which an app may override. */
  static void interrupt(Thread thread) {
    try {
      INTERRUPTED.setBoolean(thread, true);
    } catch (IllegalAccessException closed) {
      throw new IllegalStateException(closed);
    }
    call(INTERRUPT, thread);
  }

  static void yield() {
    call(YIELD, null);
  }

  private static void call(Method method, Object target, Object... arguments) {
    try {
      method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw JvmNatives.<RuntimeException>unchecked(thrown.getCause());
    } catch (IllegalAccessException closed) {
      throw new IllegalStateException(closed);
    }
  }

  /** Throws without declaring. The callers in the JDK declare whatever their primitives throw. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
