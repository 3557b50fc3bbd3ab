package dev.retake.device.zygote;

/**
 * Puts back what a feature holds outside Java's static fields, such as native memory, so that the
 * JVM can be another process. A feature registers one with {@link Zygote#addResetHook}.
 */
public interface ResetHook {
  /**
   * Runs after the app's threads have ended and static fields have been restored.
   *
   * @return null if the feature is ready for another process, or else why this JVM is spent
   */
  String reset();
}
