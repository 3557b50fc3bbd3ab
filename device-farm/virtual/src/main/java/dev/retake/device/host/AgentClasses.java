package dev.retake.device.host;

/**
 * Recognizes the classes that the rewriter puts into an app. No other class here spells their
 * names.
 */
public final class AgentClasses {
  /** The agent's own classes begin with this. */
  public static final String AGENT = "dev.retake.agent.";

  /** The classes that the agent and this device share begin with this. */
  public static final String PORT = "dev.retake.port.";

  /** The generated classes through which the app's intercepted calls go begin with this. */
  public static final String STUBS = "dev.retake.stubs.";

  /** The agent's own thread has this name. */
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
