package dev.retake.device.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reaches the framework's private members by reflection. A target that is a class stands for its
 * static members.
 */
public final class HiddenApi {
  private record MemberKey(Class<?> type, String name, int arguments) {}

  private static final Map<MemberKey, Field> FIELDS = new ConcurrentHashMap<>();
  private static final Map<MemberKey, Method> METHODS = new ConcurrentHashMap<>();

  private HiddenApi() {}

  public static <T> T get(Object target, String name, Class<T> type) {
    try {
      return type.cast(field(target, name).get(target));
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
  }

  public static void set(Object target, String name, Object value) {
    try {
      field(target, name).set(target, value);
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Calls the constructor that takes nothing. */
  public static <T> T make(Class<T> type) {
    try {
      Constructor<T> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException changed) {
      throw new IllegalStateException("this framework cannot make a " + type, changed);
    }
  }

  /** Calls the method of this name and number of arguments. What it throws is thrown unwrapped. */
  public static Object call(Object target, String name, Object... arguments) {
    MemberKey key = new MemberKey(classOf(target), name, arguments.length);
    return invoke(METHODS.computeIfAbsent(key, HiddenApi::findMethod), target, arguments);
  }

  static Object invoke(Executable code, Object target, Object[] arguments) {
    try {
      return code instanceof Method method
          ? method.invoke(target, arguments)
          : ((Constructor<?>) code).newInstance(arguments);
    } catch (InvocationTargetException thrown) {
      throw HiddenApi.<RuntimeException>unchecked(thrown.getCause());
    } catch (ReflectiveOperationException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /**
   * Throws without declaring. Kotlin code throws checked exceptions from anywhere, and they must
   * reach its crash handler.
   */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }

  private static Field field(Object target, String name) {
    return FIELDS.computeIfAbsent(new MemberKey(classOf(target), name, 0), HiddenApi::findField);
  }

  private static Class<?> classOf(Object target) {
    return target instanceof Class<?> type ? type : target.getClass();
  }

  private static Field findField(MemberKey key) {
    for (Class<?> type = frameworkClass(key.type); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(key.name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new IllegalStateException("this framework has no field " + key);
  }

  private static Method findMethod(MemberKey key) {
    for (Class<?> type = frameworkClass(key.type); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(key.name) && method.getParameterCount() == key.arguments) {
          method.setAccessible(true);
          return method;
        }
      }
    }
    throw new IllegalStateException("this framework has no method " + key);
  }

  /**
   * Returns the nearest class that is not the app's, whose subclasses may have members of the same
   * name.
   */
  private static Class<?> frameworkClass(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    boolean isOurs = loader == null || loader == HiddenApi.class.getClassLoader();
    return isOurs ? type : frameworkClass(type.getSuperclass());
  }
}
