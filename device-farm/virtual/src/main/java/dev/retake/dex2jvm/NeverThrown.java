package dev.retake.dex2jvm;

/** Takes the place of a class that does not exist in an exception handler. */
public final class NeverThrown extends Error {
  private static final long serialVersionUID = 1L;

  private NeverThrown() {}
}
