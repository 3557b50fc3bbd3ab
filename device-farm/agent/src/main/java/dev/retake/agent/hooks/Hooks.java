package dev.retake.agent.hooks;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * The entry points that the generated stubs call. Until a listener is installed they pass straight
 * through, as they always do in the app's other processes.
 */
public final class Hooks {
  static final class ThreadState {
    Call innermost;
    Hook delivering;
    boolean inListener;
  }

  private static final ThreadLocal<ThreadState> THREADS =
      new ThreadLocal<ThreadState>() {
        @Override
        protected ThreadState initialValue() {
          return new ThreadState();
        }
      };

  private static volatile Listener listener;

  private Hooks() {}

  /**
   * Installs the listener, or removes it for null. A call under way keeps the one it began with.
   */
  public static void setListener(Listener newListener) {
    listener = newListener;
  }

  /**
   * Makes a callback that the system did not. The listener hears of it with {@link Call#delivered}
   * set, and whatever the app's method throws is thrown from here.
   */
  public static Object deliver(Hook hook, Object receiver, Object... arguments) throws Throwable {
    Method method = find(hook, receiver.getClass());
    method.setAccessible(true);
    ThreadState thread = THREADS.get();
    boolean inListener = thread.inListener;
    thread.inListener = false;
    thread.delivering = hook;
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      thread.delivering = null;
      thread.inListener = inListener;
    }
  }

  private static Method find(Hook hook, Class<?> receiver) throws ReflectiveOperationException {
    Class<?> owner = Class.forName(hook.owner, false, receiver.getClassLoader());
    Class<?>[] types = hook.parameterTypes(receiver.getClassLoader());
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      try {
        return type.getDeclaredMethod(hook.name, types);
      } catch (NoSuchMethodException e) {
        // It is inherited.
      }
    }
    // An older platform may lack the method that the app implements.
    return receiver.getMethod(hook.name, types);
  }

  /** Tells a stub whether a listener is installed. */
  public static boolean isActive() {
    return listener != null;
  }

  /** Begins a call for a stub, and tells the listener. */
  public static Call begin(String hook, Object receiver, Object[] arguments) {
    ThreadState thread = THREADS.get();
    Listener current = thread.inListener ? null : listener;
    return new Call(Hook.of(hook), receiver, arguments, thread, current).start();
  }

  /**
   * Begins a call for a stub that an override may reach through {@code super}, which is still the
   * same event.
   */
  public static Call beginUnlessBegun(String text, Object receiver, Object[] arguments) {
    ThreadState thread = THREADS.get();
    Hook hook = Hook.of(text);
    Call outer = thread.innermost;
    if (outer != null
        && outer.hook == hook
        && outer.receiver == receiver
        && thread.delivering != hook) {
      return new Call(hook, receiver, arguments, thread, null).start();
    }
    return begin(text, receiver, arguments);
  }
}
