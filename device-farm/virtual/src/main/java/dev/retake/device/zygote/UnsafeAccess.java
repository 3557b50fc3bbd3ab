package dev.retake.device.zygote;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/**
 * Reads and writes fields by their offsets. Reflection would make an accessor for each of many
 * thousands.
 */
final class UnsafeAccess {
  private static final MethodHandle IS_UNINITIALIZED =
      unsafe("shouldBeInitialized", boolean.class, Class.class);
  private static final MethodHandle OFFSET = unsafe("objectFieldOffset", long.class, Field.class);
  private static final MethodHandle STATIC_OFFSET =
      unsafe("staticFieldOffset", long.class, Field.class);
  private static final MethodHandle GET =
      unsafe("getReference", Object.class, Object.class, long.class);
  private static final MethodHandle PUT =
      unsafe("putReference", void.class, Object.class, long.class, Object.class);
  private static final MethodHandle GET_BYTE =
      unsafe("getByte", byte.class, Object.class, long.class);
  private static final MethodHandle PUT_BYTE =
      unsafe("putByte", void.class, Object.class, long.class, byte.class);

  private UnsafeAccess() {}

  static boolean isInitialized(Class<?> type) {
    try {
      return !(boolean) IS_UNINITIALIZED.invokeExact(type);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Returns a field's offset. A static field lies in its class's object. */
  static long offset(Field field) {
    try {
      return (long)
          (Modifier.isStatic(field.getModifiers()) ? STATIC_OFFSET : OFFSET).invokeExact(field);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  static Object get(Object owner, long offset) {
    try {
      return (Object) GET.invokeExact(owner, offset);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  static void put(Object owner, long offset, Object value) {
    try {
      PUT.invokeExact(owner, offset, value);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  static byte getByte(Object owner, long offset) {
    try {
      return (byte) GET_BYTE.invokeExact(owner, offset);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  static void putByte(Object owner, long offset, byte value) {
    try {
      PUT_BYTE.invokeExact(owner, offset, value);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static MethodHandle unsafe(String name, Class<?> result, Class<?>... parameters) {
    try {
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      return MethodHandles.lookup()
          .findVirtual(unsafe, name, methodType(result, parameters))
          .bindTo(unsafe.getMethod("getUnsafe").invoke(null));
    } catch (ReflectiveOperationException changed) {
      throw new IllegalStateException("this JDK's memory cannot be read", changed);
    }
  }
}
