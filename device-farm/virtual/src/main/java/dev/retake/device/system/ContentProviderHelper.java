package dev.retake.device.system;

import android.app.ActivityThread;
import android.app.ContentProviderHolder;
import android.content.ContentProvider;
import android.content.ContentResolver;
import android.content.ContentValues;
import android.content.Context;
import android.content.pm.PackageManager;
import android.content.pm.ProviderInfo;
import android.database.Cursor;
import android.database.IContentObserver;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Bundle;
import android.os.RemoteCallback;
import android.provider.BaseColumns;
import dev.retake.device.binder.ProcessRecord;
import dev.retake.device.pm.ComponentResolver;
import dev.retake.device.reflect.ApiLevel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds content providers, and tells observers of changes. The system's providers are empty.
 *
 * <p>Android: {@code ContentProviderHelper} in
 * frameworks/base/services/core/java/com/android/server/am/ContentProviderHelper.java; {@code
 * ContentService#notifyChange} in
 * frameworks/base/services/core/java/com/android/server/content/ContentService.java.
 */
public final class ContentProviderHelper {
  private static final Set<String> SYSTEM_AUTHORITIES =
      Set.of(
          "call_log",
          "calendar",
          "com.android.calendar",
          "com.android.contacts",
          "contacts",
          "downloads",
          "media",
          "mms",
          "mms-sms",
          "settings",
          "sms",
          "telephony",
          "user_dictionary");

  private record Observer(Uri uri, boolean descendants, IContentObserver observer) {}

  private final ComponentResolver components;
  private final List<Observer> observers = new ArrayList<>();

  ContentProviderHelper(ComponentResolver components) {
    this.components = components;
  }

  /**
   * Returns an authority's holder, or null. With no provider in it, the holder makes the app start
   * that provider in its own process.
   */
  public ContentProviderHolder getContentProvider(String authority) {
    int details = PackageManager.GET_META_DATA | PackageManager.GET_URI_PERMISSION_PATTERNS;
    ProviderInfo own = components.resolveContentProvider(authority, details);
    if (own == null && !SYSTEM_AUTHORITIES.contains(authority)) {
      return null;
    }
    ContentProviderHolder holder =
        new ContentProviderHolder(own == null ? new ProviderInfo() : own);
    holder.noReleaseNeeded = true;
    if (ApiLevel.API >= 33) {
      holder.mLocal = own != null;
    }
    if (own == null) {

      Context system = ActivityThread.currentActivityThread().getSystemContext();
      holder.info.applicationInfo = system.getApplicationInfo();
      holder.info.authority = authority;
      holder.info.packageName = "android";
      holder.info.name = authority;
      holder.info.exported = true;
      ContentProvider empty = new EmptyProvider();
      empty.attachInfo(system, holder.info);
      holder.provider = empty.getIContentProvider();
    }
    return holder;
  }

  public ContentProviderHolder getContentProvider(String caller, String authority) {
    return getContentProvider(authority);
  }

  public void notifyChange(Uri uri, IContentObserver by, boolean wantsOwn, int flags) {
    notifyChange(new Uri[] {uri}, by, wantsOwn, flags);
  }

  /**
   * Answers with no type. Only a provider that is not there is asked about, and the app waits for
   * the answer.
   */
  public void getMimeTypeFilter(RemoteCallback answer) {
    answer.sendResult(new Bundle());
  }

  public void getProviderMimeType(RemoteCallback answer) {
    getMimeTypeFilter(answer);
  }

  public void registerContentObserver(Uri uri, boolean descendants, IContentObserver observer) {
    observers.add(new Observer(uri, descendants, observer));
  }

  public void unregisterContentObserver(IContentObserver observer) {
    observers.removeIf(it -> it.observer == observer);
  }

  public void notifyChange(Uri[] uris, IContentObserver by, boolean wantsOwn, int flags) {
    for (Observer it : List.copyOf(observers)) {
      boolean own = it.observer == by;
      for (Uri uri : uris) {
        boolean below = (flags & ContentResolver.NOTIFY_SKIP_NOTIFY_FOR_DESCENDANTS) == 0;
        boolean hears = isWithin(it.uri, uri) || it.descendants && below && isWithin(uri, it.uri);
        if (hears && (wantsOwn || !own)) {
          ProcessRecord.callApp(it.observer, to -> to.onChange(own, uri, 0));
        }
      }
    }
  }

  private static boolean isWithin(Uri inner, Uri outer) {
    List<String> path = inner.getPathSegments();
    List<String> start = outer.getPathSegments();
    return String.valueOf(inner.getAuthority()).equals(outer.getAuthority())
        && path.size() >= start.size()
        && path.subList(0, start.size()).equals(start);
  }

  private static final class EmptyProvider extends ContentProvider {
    @Override
    public boolean onCreate() {
      return true;
    }

    @Override
    public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
      return new MatrixCursor(columns == null ? new String[] {BaseColumns._ID} : columns) {
        /** Finds any column, since a real provider has every one that its contract names. */
        @Override
        public int getColumnIndex(String name) {
          return columns == null ? 0 : super.getColumnIndex(name);
        }
      };
    }

    @Override
    public Bundle call(String method, String argument, Bundle extras) {
      return new Bundle();
    }

    @Override
    public String getType(Uri uri) {
      return null;
    }

    @Override
    public Uri insert(Uri uri, ContentValues row) {
      return Uri.withAppendedPath(uri, "1");
    }

    @Override
    public int delete(Uri uri, String where, String[] values) {
      return 0;
    }

    @Override
    public int update(Uri uri, ContentValues row, String where, String[] values) {
      return 0;
    }
  }
}
