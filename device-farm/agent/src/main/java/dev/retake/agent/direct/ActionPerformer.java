package dev.retake.agent.direct;

import android.animation.ValueAnimator;
import android.os.SystemClock;
import dev.retake.agent.protocol.AgentRequest;
import dev.retake.agent.protocol.HandlerCall;
import dev.retake.agent.protocol.NodeRef;
import dev.retake.agent.protocol.Reply;
import dev.retake.agent.screen.Screen;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.screen.WindowTracker;
import dev.retake.agent.util.MainThreadCaller;
import dev.retake.agent.util.Reflection;
import dev.retake.agent.util.RefusedException;
import dev.retake.port.Port;
import java.util.concurrent.Callable;

/** Performs an explorer's action, waits until the app has settled, and reads the screen. */
public final class ActionPerformer {
  /**
   * How long an action waits for background threads. One that is busy for longer is taken for
   * endless.
   */
  private static final long WORK_LIMIT_MILLIS = 5000;

  /** How often background threads are looked at, since nothing announces that they are idle. */
  private static final long WORK_POLL_MILLIS = 100;

  private final Port port;
  private final MainThreadCaller main;
  private final WindowTracker windows;
  private final ScreenReader screens;
  private final BusyThreads busyThreads = new BusyThreads();
  private Screen latest;

  public ActionPerformer(
      Port port, MainThreadCaller main, WindowTracker windows, ScreenReader screens) {
    this.port = port;
    this.main = main;
    this.windows = windows;
    this.screens = screens;
  }

  public Reply act(AgentRequest.Interact request) {
    if (request.still) {
      // This is what the developer option for animations calls. See ValueAnimator#setDurationScale
      // in frameworks/base/core/java/android/animation/ValueAnimator.java.
      Reflection.tryInvoke(ValueAnimator.class, null, "setDurationScale", 0f);
    }
    if (request.direct != null) {
      // As with input, the app has only a few seconds for it, and what it throws is its crash.
      port.inject(task(request.direct));
    }

    windows.settle(port, request.quiet, request.limit);
    if (awaitWork()) {
      windows.settle(port, request.quiet, request.limit);
    }
    return main.call(
        new Callable<Reply>() {
          @Override
          public Reply call() {
            latest = screens.read();
            return new Reply.InteractionResult(
                latest.json, latest.textFields(), windows.createdActivities());
          }
        });
  }

  private Runnable task(final HandlerCall direct) {
    NodeRef node = direct.node;
    final Screen.NodeHandle handle = node == null || latest == null ? null : latest.at(node);
    if (node != null && handle == null) {
      throw RefusedException.because("the screen has no such node");
    }
    return new Runnable() {
      @Override
      public void run() {
        if (handle == null) {
          LifecycleInvoker.call(windows.resumedActivity(), direct.verb);
        } else {
          WidgetInvoker.call(handle, direct);
        }
      }
    };
  }

  /** Waits for the app's background threads, and returns whether any was busy. */
  private boolean awaitWork() {
    long began = SystemClock.uptimeMillis();
    boolean waited = false;
    for (Thread busy = busyThreads.busy(); busy != null; busy = busyThreads.busy()) {
      if (SystemClock.uptimeMillis() < began + WORK_LIMIT_MILLIS) {
        port.sleepUntil(SystemClock.uptimeMillis() + WORK_POLL_MILLIS);
      } else {
        busyThreads.giveUpOn(busy);
      }
      waited = true;
    }
    return waited;
  }
}
