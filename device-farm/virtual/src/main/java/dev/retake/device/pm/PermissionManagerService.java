package dev.retake.device.pm;

import android.content.Intent;
import android.content.pm.PackageManager;
import android.content.pm.PermissionInfo;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Grants the app what its manifest asks for, unless runtime permissions are being denied.
 *
 * <p>Android: {@code PermissionManagerService} in
 * frameworks/base/services/core/java/com/android/server/pm/permission/PermissionManagerService.java.
 */
public final class PermissionManagerService {
  private static final String PREFIX = "android.permission.";
  private static final Set<String> RUNTIME =
      Stream.of(
              """
              ACCEPT_HANDOVER ACCESS_BACKGROUND_LOCATION ACCESS_COARSE_LOCATION ACCESS_FINE_LOCATION
              ACCESS_MEDIA_LOCATION ACTIVITY_RECOGNITION ANSWER_PHONE_CALLS BLUETOOTH_ADVERTISE
              BLUETOOTH_CONNECT BLUETOOTH_SCAN BODY_SENSORS BODY_SENSORS_BACKGROUND CALL_PHONE CAMERA
              GET_ACCOUNTS NEARBY_WIFI_DEVICES POST_NOTIFICATIONS PROCESS_OUTGOING_CALLS
              READ_CALENDAR READ_CALL_LOG READ_CONTACTS READ_EXTERNAL_STORAGE READ_MEDIA_AUDIO
              READ_MEDIA_IMAGES READ_MEDIA_VIDEO READ_MEDIA_VISUAL_USER_SELECTED READ_PHONE_NUMBERS
              READ_PHONE_STATE READ_SMS RECEIVE_MMS RECEIVE_SMS RECEIVE_WAP_PUSH RECORD_AUDIO
              SEND_SMS USE_SIP UWB_RANGING WRITE_CALENDAR WRITE_CALL_LOG WRITE_CONTACTS
              WRITE_EXTERNAL_STORAGE
              """
                  .strip()
                  .split("\\s+"))
          .map(name -> PREFIX + name)
          .collect(Collectors.toSet());

  private final Set<String> held;
  private final Set<String> refused = new HashSet<>();

  public PermissionManagerService(List<String> requested, boolean deny) {
    held = new HashSet<>(requested);
    if (held.contains(PREFIX + "ACCESS_FINE_LOCATION")) {
      held.add(PREFIX + "ACCESS_COARSE_LOCATION");
    }
    held.removeIf(name -> deny && RUNTIME.contains(name));
  }

  Set<String> held() {
    return held;
  }

  public int check(String permission) {
    return held.contains(permission)
        ? PackageManager.PERMISSION_GRANTED
        : PackageManager.PERMISSION_DENIED;
  }

  public int checkPermission(String permission) {
    return check(permission);
  }

  /**
   * Checks whichever argument is the permission. Android's interfaces disagree on which of the two
   * is the package's name.
   */
  public int checkPermission(String first, String second) {
    return held.contains(first) ? check(first) : check(second);
  }

  public boolean shouldShowRequestPermissionRationale(String packageName, String permission) {
    return refused.contains(permission);
  }

  public PermissionInfo getPermissionInfo(String permission) {
    @SuppressWarnings("deprecation") // Only apps are not meant to make one.
    PermissionInfo info = new PermissionInfo();
    info.name = permission;
    info.packageName = "android";
    return permission.startsWith(PREFIX) ? withLevel(info) : null;
  }

  /** Returns what the permission dialog gives back. */
  public Intent answer(Intent request) {
    String[] names = request.getStringArrayExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES);
    int[] answers = Stream.of(names).mapToInt(this::check).toArray();
    Stream.of(names).filter(name -> !held.contains(name)).forEach(refused::add);
    return new Intent(PackageManager.ACTION_REQUEST_PERMISSIONS)
        .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES, names)
        .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS, answers);
  }

  @SuppressWarnings("deprecation") // Its getters read this field.
  private static PermissionInfo withLevel(PermissionInfo info) {
    info.protectionLevel = RUNTIME.contains(info.name) ? PermissionInfo.PROTECTION_DANGEROUS : 0;
    return info;
  }
}
