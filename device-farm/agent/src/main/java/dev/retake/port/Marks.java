package dev.retake.port;

/** Tells a back end that traces the app of each point at which the agent could hold it. */
public final class Marks {
  public interface Listener {
    /**
     * Takes a point that this thread passes. {@code opensEvent} is set when the point lies just
     * before a looper's message.
     */
    void at(String name, boolean opensEvent);
  }

  private static volatile Listener listener;

  private Marks() {}

  public static void listen(Listener listener) {
    Marks.listener = listener;
  }

  public static void at(String name, boolean opensEvent) {
    if (listener != null) {
      listener.at(name, opensEvent);
    }
  }
}
