package dev.retake.device.window;

import android.os.IBinder;
import java.util.List;

/** Finds the activities that windows can belong to. */
public interface WindowTokens {
  /** Returns every activity, from the bottom to the top. */
  List<? extends WindowToken> activities();

  /** Returns the activity that has this token, or null if there is none. */
  WindowToken find(IBinder token);
}
