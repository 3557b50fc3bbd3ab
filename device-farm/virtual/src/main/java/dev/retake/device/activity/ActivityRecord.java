package dev.retake.device.activity;

import android.app.ResultInfo;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.Configuration;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;
import com.android.internal.content.ReferrerIntent;
import dev.retake.device.window.WindowToken;
import java.util.ArrayList;
import java.util.List;

/** The system's side of one activity. */
public final class ActivityRecord implements WindowToken {
  enum State {
    /** The app has no instance of it yet, or its process has died since. */
    ABSENT,
    RESUMED,
    PAUSING,
    PAUSED,
    STOPPED,
    DESTROYING,
  }

  /** Who is waiting for an activity's result. */
  record Caller(ActivityRecord activity, String who, int requestCode) {}

  public final IBinder token = new Binder();
  final ActivityInfo info;
  final Intent intent;
  final List<ResultInfo> results = new ArrayList<>();
  final List<ReferrerIntent> newIntents = new ArrayList<>();

  Caller caller;
  State state = State.ABSENT;
  boolean finishing;
  int orientation;
  Bundle savedState;

  /** What its instance was last told. */
  Configuration configuration;

  /** Whether what is below shows through it. Null until its theme has been read. */
  Boolean translucent;

  /** No opaque activity lies above it. */
  boolean uncovered;

  /** Its windows are on the screen, which they stay until the next activity has drawn. */
  boolean showing;

  ActivityRecord(ActivityInfo info, Intent intent) {
    this.info = info;
    this.intent = intent;
    orientation = info.screenOrientation;
  }

  @Override
  public boolean isShowing() {
    return showing;
  }

  @Override
  public boolean takesInput() {
    return state == State.RESUMED && !finishing;
  }

  boolean has(int intentFlag) {
    return (intent.getFlags() & intentFlag) != 0;
  }

  boolean isSameAs(ActivityRecord other) {
    return className().equals(other.className());
  }

  /** An alias and its target are the same activity. */
  String className() {
    return info.targetActivity == null ? info.name : info.targetActivity;
  }
}
