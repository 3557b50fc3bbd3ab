package dev.retake.device.system;

import android.app.IActivityClientController;
import android.app.IActivityManager;
import android.app.IActivityTaskManager;
import android.app.IAlarmManager;
import android.app.IApplicationThread;
import android.app.INotificationManager;
import android.app.job.IJobScheduler;
import android.content.ComponentName;
import android.content.Context;
import android.content.IContentService;
import android.content.pm.ApplicationInfo;
import android.content.pm.IPackageManager;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.ProviderInfo;
import android.content.pm.ProviderInfoList;
import android.content.res.CompatibilityInfo;
import android.hardware.display.IDisplayManager;
import android.os.Build;
import android.os.Bundle;
import android.os.IBinder;
import android.os.IInterface;
import android.permission.IPermissionManager;
import android.view.IWindowManager;
import com.android.internal.view.IInputMethodManager;
import dev.retake.device.activity.ActivityClient;
import dev.retake.device.activity.ActivityStarter;
import dev.retake.device.activity.BackAtRoot;
import dev.retake.device.activity.Lifecycle;
import dev.retake.device.activity.Orders;
import dev.retake.device.activity.Tasks;
import dev.retake.device.host.Settings;
import dev.retake.device.link.Level;
import dev.retake.device.window.Display;
import dev.retake.device.window.Toasts;
import dev.retake.device.window.WindowManager;
import dev.retake.device.window.WindowSession;
import dev.retake.kernel.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Android's system side: the services that the framework in the app's process talks to. */
@SuppressWarnings("deprecation") // See InstalledApp.
public final class SystemServer {
  private static volatile SystemServer running;

  public final Settings settings;
  public final Display display;
  public final ApplicationInfo app;
  public final AppProcess process;
  public final Tasks tasks = new Tasks();
  public final WindowManager windows;
  public final Toasts toasts = new Toasts();
  public final Lifecycle lifecycle;
  public final ActivityStarter starter;
  public final Broadcasts broadcasts;

  private final Components components;
  private final Map<String, Supplier<IInterface>> makers = new HashMap<>();
  private final Map<String, IBinder> made = new HashMap<>();
  private final ActivityClient activityClient;
  private Object activityController;

  private SystemServer(Settings settings, Display display) {
    this.settings = settings;
    this.display = display;
    PackageParser.Package parsed = InstalledApp.install(settings);
    var permissions = new Permissions(parsed.requestedPermissions, settings.denyPermissions());
    var packages = new Packages(parsed, permissions);
    app = packages.getApplicationInfo(parsed.packageName, PackageManager.GET_META_DATA);
    display.setTargetSdk(app.targetSdkVersion);
    components = new Components(parsed);
    process = new AppProcess(app.packageName);
    windows = new WindowManager(display, tasks);
    lifecycle =
        new Lifecycle(
            new Orders(process, display, this::getActivityClientController),
            tasks,
            display,
            windows);
    starter = new ActivityStarter(components, permissions, tasks, lifecycle);

    activityClient = new ActivityClient(tasks, lifecycle, starter);

    var services = new Services(process, components);
    broadcasts = new Broadcasts(process, components);
    var providers = new Providers(components);
    var pending = new PendingIntents(app.packageName, starter, services, broadcasts);
    Object[] activityManager = {
      this,
      process,
      permissions,
      services,
      broadcasts,
      providers,
      pending,
      starter,
      tasks,
      activityClient
    };
    add(Context.ACTIVITY_SERVICE, IActivityManager.class, activityManager);
    if (Level.API >= 33) {
      add(Context.ACTIVITY_TASK_SERVICE, IActivityTaskManager.class, activityManager);
      add("permissionmgr", IPermissionManager.class, permissions);
    }
    add("package", IPackageManager.class, packages, components, permissions);
    add("content", IContentService.class, providers);
    add(Context.ALARM_SERVICE, IAlarmManager.class, new Alarms(pending));
    Jobs jobs = new Jobs(services, components);
    add(
        Context.JOB_SCHEDULER_SERVICE,
        IJobScheduler.class,
        Level.API >= 34 ? jobs : new JobsWithoutNamespaces(jobs));
    add(Context.DISPLAY_SERVICE, IDisplayManager.class, display);
    add(
        Context.WINDOW_SERVICE,
        IWindowManager.class,
        new WindowSession(windows, display).services());
    add(Context.INPUT_METHOD_SERVICE, IInputMethodManager.class, windows.keyboard());
    add(Context.NOTIFICATION_SERVICE, INotificationManager.class, toasts);
  }

  public static SystemServer start(Settings settings, Display display) {
    running = new SystemServer(settings, display);
    return running;
  }

  /** Null until the system has started. */
  public static SystemServer running() {
    return running;
  }

  /** Null for a service that is not one of ours. */
  public synchronized IBinder service(String name) {
    Supplier<IInterface> maker = makers.get(name);
    return maker == null ? null : made.computeIfAbsent(name, unused -> maker.get().asBinder());
  }

  /** Before API 31 the activity manager itself takes these calls. */
  public synchronized Object getActivityClientController() {
    if (activityController == null && Level.API >= 31) {
      activityController =
          Binders.serve(
              IActivityClientController.class,
              activityClient,
              new BackAtRoot(tasks, activityClient));
    }
    return activityController;
  }

  /** The app's process has started, and asks what it is to run. */
  public void attachApplication(IApplicationThread thread) {
    process.attach(thread);
    int details = PackageManager.GET_META_DATA | PackageManager.GET_URI_PERMISSION_PATTERNS;
    List<ProviderInfo> providers = new ArrayList<>(components.providers(details));
    providers.removeIf(provider -> !provider.processName.equals(app.processName));
    long now = Clock.uptimeMillis();
    String instrumentation = settings.instrumentation();
    process.send(
        "bindApplication",
        "processName",
        app.processName,
        "appInfo",
        app,
        "providers",
        providers,
        "providerList",
        Level.API >= 30 ? ProviderInfoList.fromList(providers) : null,
        "instrumentationName",
        instrumentation == null ? null : new ComponentName(app.packageName, instrumentation),
        "config",
        display.configuration(),
        "compatInfo",
        CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO,
        "coreSettings",
        new Bundle(),
        "buildSerial",
        Build.UNKNOWN,
        "disabledCompatChanges",
        CompatChanges.disabledFor(app.targetSdkVersion),
        "loggableCompatChanges",
        new long[0],
        "startRequestedElapsedTime",
        now,
        "startRequestedUptime",
        now);
  }

  private void add(String name, Class<? extends IInterface> type, Object... services) {
    makers.put(name, () -> Binders.serve(type, services));
  }
}
