package android.os;

/** A clock that tests move by hand. It hides Android's, whose methods are native. */
public final class SystemClock {
  private static long uptimeMillis;

  private SystemClock() {}

  public static long uptimeMillis() {
    return uptimeMillis;
  }

  public static void sleep(long millis) {
    uptimeMillis += millis;
  }
}
