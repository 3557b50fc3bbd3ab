package dev.retake.agent.util;

/** A request that cannot be met as things stand, through no fault of the agent's. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The field of the answer that carries the message. */
  public final String kind;

  private RefusedException(String kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static RefusedException because(String message) {
    return new RefusedException("refused", message);
  }

  public static RefusedException overLimit(String message) {
    return new RefusedException("over_limit", message);
  }
}
