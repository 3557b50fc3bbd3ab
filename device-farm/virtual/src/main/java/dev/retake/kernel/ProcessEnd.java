package dev.retake.kernel;

/** Unwinds a thread of a process that has ended, in a JVM that goes on. */
public final class ProcessEnd extends Error {
  private static final long serialVersionUID = 1;

  public ProcessEnd() {
    super(null, null, false, false);
  }
}
