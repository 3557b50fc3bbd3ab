package dev.retake.agent.hooks;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One entry of the interceptor specification. There is one object for each. */
public final class Hook {
  /** Which way control passes. */
  public enum Kind {
    /** The app calls the method. */
    CALL,
    /** The app has just constructed the receiver. */
    CONSTRUCTOR,
    /** The app's implementation of the method is called. */
    CALLBACK
  }

  /** What happens to a parameter. */
  public enum Mode {
    IN,
    /** The callee fills it. */
    OUT,
    /** Its size varies, so a replay replaces it instead of filling it. */
    VARYING
  }

  private static final Map<String, Hook> KNOWN = new ConcurrentHashMap<>();

  public final Kind kind;
  public final String stream;

  /** The declaring class, as a name for {@link Class#forName}. */
  public final String owner;

  public final String name;

  /** The method's descriptor, such as {@code ([BII)I}. */
  public final String descriptor;

  private final String modes;
  private final String text;

  private Hook(String text) {
    String[] parts = text.split(" ");
    if (parts.length != 6) {
      throw new IllegalArgumentException("not a hook: " + text);
    }
    kind = Kind.valueOf(parts[0].toUpperCase(Locale.ROOT));
    stream = parts[1];
    owner = parts[2];
    name = parts[3];
    descriptor = parts[4];
    modes = parts[5].substring(1);
    this.text = text;
  }

  /** Returns the hook whose {@link #toString} is this. */
  public static Hook of(String text) {
    Hook hook = KNOWN.get(text);
    if (hook == null) {
      synchronized (KNOWN) {
        hook = KNOWN.get(text);
        if (hook == null) {
          hook = new Hook(text);
          KNOWN.put(text, hook);
        }
      }
    }
    return hook;
  }

  public int parameterCount() {
    return modes.length();
  }

  public Mode mode(int parameter) {
    char letter = modes.charAt(parameter);
    return letter == 'o' ? Mode.OUT : letter == 'v' ? Mode.VARYING : Mode.IN;
  }

  Class<?>[] parameterTypes(ClassLoader loader) throws ClassNotFoundException {
    Class<?>[] types = new Class<?>[parameterCount()];
    int start = 1;
    for (int i = 0; i < types.length; i++) {
      int last = start;
      while (descriptor.charAt(last) == '[') {
        last++;
      }
      int end = (descriptor.charAt(last) == 'L' ? descriptor.indexOf(';', last) : last) + 1;
      // The name of an array is a descriptor, which spares a table of the primitive types.
      String array = "[" + descriptor.substring(start, end).replace('/', '.');
      types[i] = Class.forName(array, false, loader).getComponentType();
      start = end;
    }
    return types;
  }

  @Override
  public String toString() {
    return text;
  }
}
