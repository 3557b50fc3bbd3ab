package dev.retake.device.protocol;

/** Lists the priorities of Android's log, from {@code Log.VERBOSE} to {@code Log.ERROR}. */
public enum LogLevel {
  VERBOSE,
  DEBUG,
  INFO,
  WARNING,
  ERROR,
}
