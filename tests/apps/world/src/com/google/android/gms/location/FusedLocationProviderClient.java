package com.google.android.gms.location;

import android.location.Location;
import android.os.Looper;
import com.google.android.gms.tasks.Task;
import com.google.android.gms.tasks.Tasks;

public final class FusedLocationProviderClient {
  public Task<Location> getLastLocation() {
    return Tasks.forResult(null);
  }

  public Task<Void> requestLocationUpdates(
      LocationRequest request, LocationCallback callback, Looper looper) {
    return Tasks.forResult(null);
  }
}
