package com.google.android.gms.tasks;

/**
 * The types in this package and the next have the shape of Play services', and no source of fixes.
 */
public final class Task<T> {
  private final T result;

  Task(T result) {
    this.result = result;
  }

  public T getResult() {
    return result;
  }

  public Task<T> addOnSuccessListener(OnSuccessListener<? super T> listener) {
    listener.onSuccess(result);
    return this;
  }
}
