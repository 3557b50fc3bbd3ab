package dev.retake.agent.hooks;

/**
 * Hears of each intercepted call and callback, on the thread that makes it. While one of these
 * methods runs, that thread's hooks pass straight through.
 */
public interface Listener {
  /** May change the arguments, or settle the outcome so that the real method does not run. */
  void before(Call call);

  /** May read or replace the outcome, and what was written to the arguments. */
  void after(Call call);

  /** Takes what one of the methods above threw. The app carries on and never sees it. */
  void failed(Call call, Throwable fault);
}
