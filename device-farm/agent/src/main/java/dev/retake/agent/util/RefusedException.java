package dev.retake.agent.util;

import dev.retake.agent.protocol.Reply;

/** A request that cannot be met as things stand, through no fault of the agent's. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Reply.Failure.Kind kind;

  private RefusedException(Reply.Failure.Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static RefusedException because(String message) {
    return new RefusedException(Reply.Failure.Kind.REFUSED, message);
  }

  public static RefusedException overLimit(String message) {
    return new RefusedException(Reply.Failure.Kind.OVER_LIMIT, message);
  }

  public Reply toReply() {
    return new Reply.Failure(kind, getMessage());
  }
}
