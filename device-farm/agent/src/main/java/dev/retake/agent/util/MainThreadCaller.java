package dev.retake.agent.util;

import dev.retake.port.Port;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Runs a callable on the main thread and waits for it. What it throws comes back, and never crashes
 * the app.
 */
public final class MainThreadCaller {
  private final Port port;

  public MainThreadCaller(Port port) {
    this.port = port;
  }

  public <T> T call(Callable<T> callable) {
    FutureTask<T> task = new FutureTask<>(callable);
    port.runOnMain(task);
    try {
      return task.get();
    } catch (ExecutionException | InterruptedException failure) {
      if (failure.getCause() instanceof RefusedException) {
        throw (RefusedException) failure.getCause();
      }
      throw new IllegalStateException(failure);
    }
  }
}
