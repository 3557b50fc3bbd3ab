package com.google.android.gms.tasks;

public final class Tasks {
  private Tasks() {}

  public static <T> Task<T> forResult(T result) {
    return new Task<>(result);
  }
}
