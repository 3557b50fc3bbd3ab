package dev.retake.kernel;

/** Unwinds a thread of a process that has ended, in a JVM that goes on. */
public final class ProcessEndedError extends Error {
  private static final long serialVersionUID = 1;

  public ProcessEndedError() {
    super(null, null, false, false);
  }
}
