package dev.retake.device.host;

/**
 * Recognizes the classes that the rewriter puts into an app. No other class here spells their
 * names.
 */
public final class AgentClasses {
  /** The prefix of the agent's own classes. */
  public static final String AGENT = "dev.retake.agent.";

  /** The prefix of the classes that the agent and this device share. */
  public static final String PORT = "dev.retake.port.";

  /** The prefix of the generated classes through which the app's intercepted calls go. */
  public static final String STUBS = "dev.retake.stubs.";

  /** The name of the agent's own thread. */
  public static final String THREAD_NAME = "Retake";

  private AgentClasses() {}

  /** Returns a prefix in the form that class files use, with slashes. */
  public static String internal(String prefix) {
    return prefix.replace('.', '/');
  }

  /**
   * Returns whether the class is one that the agent gives the app in place of an HTTP connection.
   */
  public static boolean isHttpConnection(String className) {
    return className.matches("dev\\.retake\\.agent\\.network\\.\\w*Connection");
  }
}
