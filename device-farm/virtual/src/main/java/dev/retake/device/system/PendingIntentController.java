package dev.retake.device.system;

import android.app.ActivityManager;
import android.app.PendingIntent;
import android.content.IIntentReceiver;
import android.content.IIntentSender;
import android.content.Intent;
import android.os.IBinder;
import dev.retake.device.activity.ActivityStarter;
import dev.retake.device.binder.BinderDispatcher;
import dev.retake.device.binder.Parcels;
import dev.retake.device.binder.ProcessRecord;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Holds intents for the app, to send them later in its name.
 *
 * <p>Android: {@code PendingIntentController} in
 * frameworks/base/services/core/java/com/android/server/am/PendingIntentController.java.
 */
public final class PendingIntentController {
  private static final int CONTROL_FLAGS =
      PendingIntent.FLAG_NO_CREATE
          | PendingIntent.FLAG_CANCEL_CURRENT
          | PendingIntent.FLAG_UPDATE_CURRENT;

  private record IntentKey(int kind, int requestCode, Intent.FilterComparison intent, int flags) {}

  private record PendingIntentRecord(IntentKey key, Intent intent, String type) {}

  private final Map<IIntentSender, PendingIntentRecord> held = new LinkedHashMap<>();
  private final String packageName;
  private final ActivityStarter activities;
  private final ActiveServices services;
  private final BroadcastQueue broadcasts;

  PendingIntentController(
      String packageName,
      ActivityStarter activities,
      ActiveServices services,
      BroadcastQueue broadcasts) {
    this.packageName = packageName;
    this.activities = activities;
    this.services = services;
    this.broadcasts = broadcasts;
  }

  public IIntentSender getIntentSender(
      int kind, int requestCode, Intent[] intents, String[] types, int flags) {
    Intent intent = Parcels.copy(intents[intents.length - 1], Intent.CREATOR);
    IntentKey key =
        new IntentKey(
            kind, requestCode, new Intent.FilterComparison(intent), flags & ~CONTROL_FLAGS);
    PendingIntentRecord fresh =
        new PendingIntentRecord(key, intent, types == null ? null : types[types.length - 1]);
    if ((flags & PendingIntent.FLAG_CANCEL_CURRENT) != 0) {
      held.values().removeIf(it -> it.key.equals(key));
    }
    for (Map.Entry<IIntentSender, PendingIntentRecord> existing : held.entrySet()) {
      if (existing.getValue().key.equals(key)) {
        if ((flags & PendingIntent.FLAG_UPDATE_CURRENT) != 0) {
          existing.setValue(fresh);
        }
        return existing.getKey();
      }
    }
    if ((flags & PendingIntent.FLAG_NO_CREATE) != 0) {
      return null;
    }
    IIntentSender sender = BinderDispatcher.serve(IIntentSender.class);
    held.put(sender, fresh);
    return sender;
  }

  public void cancelIntentSender(IIntentSender sender) {
    held.remove(sender);
  }

  public String getPackageForIntentSender() {
    return packageName;
  }

  public Object getInfoForIntentSender(IIntentSender sender) {
    IntentKey key = held.containsKey(sender) ? held.get(sender).key : new IntentKey(0, 0, null, 0);
    return new ActivityManager.PendingIntentInfo(
        packageName, ProcessRecord.UID, isImmutable(key), key.kind);
  }

  public int sendIntentSender(IIntentSender sender, int code, Intent fill, IIntentReceiver done) {
    return send(sender, fill, done, null, null, -1);
  }

  public int startActivityIntentSender(
      IIntentSender sender, Intent fill, IBinder resultTo, String who, int requestCode) {
    return send(sender, fill, null, resultTo, who, requestCode);
  }

  private int send(
      IIntentSender sender, Intent fill, IIntentReceiver done, IBinder from, String who, int code) {
    PendingIntentRecord pending = held.get(sender);
    if (pending == null) {
      return ActivityManager.START_CANCELED;
    }
    if ((pending.key.flags & PendingIntent.FLAG_ONE_SHOT) != 0) {
      held.remove(sender);
    }
    Intent intent = new Intent(pending.intent);
    if (fill != null && !isImmutable(pending.key)) {
      intent.fillIn(fill, pending.key.flags);
    }
    switch (pending.key.kind) {
      case ActivityManager.INTENT_SENDER_ACTIVITY ->
          activities.startActivity(intent, pending.type, from, who, code);
      case ActivityManager.INTENT_SENDER_BROADCAST ->
          broadcasts.broadcastIntent(
              intent, pending.type, done, 0, null, null, done != null, false);
      default -> services.startService(intent, pending.type);
    }
    return ActivityManager.START_SUCCESS;
  }

  private static boolean isImmutable(IntentKey key) {
    return (key.flags & PendingIntent.FLAG_IMMUTABLE) != 0;
  }
}
