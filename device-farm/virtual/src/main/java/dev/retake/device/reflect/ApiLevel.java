package dev.retake.device.reflect;

/** Tells which Android release this JVM runs. Our code is compiled against API 35 alone. */
public final class ApiLevel {
  public static final int API = Integer.getInteger("retake.api");

  private ApiLevel() {}

  /** Loads a framework class that API 35 lacks. */
  public static Class<?> type(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException("API " + API + " has no " + name, absent);
    }
  }
}
