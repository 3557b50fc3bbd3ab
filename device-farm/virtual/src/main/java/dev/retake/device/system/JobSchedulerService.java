package dev.retake.device.system;

import android.app.IServiceConnection;
import android.app.job.IJobCallback;
import android.app.job.IJobService;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobScheduler;
import android.app.job.JobWorkItem;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.os.IBinder;
import dev.retake.device.binder.BinderDispatcher;
import dev.retake.device.binder.ProcessRecord;
import dev.retake.device.network.DeviceNetwork;
import dev.retake.device.pm.ComponentResolver;
import dev.retake.device.reflect.ApiLevel;
import dev.retake.device.reflect.NamedArguments;
import dev.retake.kernel.Clock;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Serves {@code IJobScheduler} for a device that is always charging, and never idle.
 *
 * <p>Android: {@code JobSchedulerService} in
 * frameworks/base/apex/jobscheduler/service/java/com/android/server/job/JobSchedulerService.java.
 */
public final class JobSchedulerService {
  private record JobKey(String namespace, int id) {}

  private final Map<JobKey, Job> jobs = new LinkedHashMap<>();
  private final ActiveServices services;
  private final ComponentResolver components;

  JobSchedulerService(ActiveServices services, ComponentResolver components) {
    this.services = services;
    this.components = components;
  }

  public int schedule(String namespace, JobInfo info) {
    if (components.getServiceInfo(info.getService(), 0) == null) {
      throw new IllegalArgumentException("No such service " + info.getService());
    }
    cancel(namespace, info.getId());
    Job job = new Job(new JobKey(namespace, info.getId()), info);
    jobs.put(job.key, job);
    job.startAfter(info.isPeriodic() ? 0 : info.getMinLatencyMillis());
    return JobScheduler.RESULT_SUCCESS;
  }

  public int enqueue(String namespace, JobInfo info, JobWorkItem work) {
    JobKey key = new JobKey(namespace, info.getId());
    if (!jobs.containsKey(key)) {
      schedule(namespace, info);
    }
    jobs.get(key).work.add(work);
    return JobScheduler.RESULT_SUCCESS;
  }

  public void cancel(String namespace, int id) {
    Job job = jobs.remove(new JobKey(namespace, id));
    if (job != null) {
      job.stop();
    }
  }

  public void cancelAll() {
    List.copyOf(jobs.keySet()).forEach(key -> cancel(key.namespace, key.id));
  }

  public void cancelAllInNamespace(String namespace) {
    getAllPendingJobsInNamespace(namespace).getList().forEach(it -> cancel(namespace, it.getId()));
  }

  public JobInfo getPendingJob(String namespace, int id) {
    Job job = jobs.get(new JobKey(namespace, id));
    return job == null ? null : job.info;
  }

  public ParceledListSlice<JobInfo> getAllPendingJobsInNamespace(String namespace) {
    var within = jobs.values().stream().filter(it -> Objects.equals(it.key.namespace, namespace));
    return new ParceledListSlice<>(within.map(it -> it.info).toList());
  }

  public Map<String, ParceledListSlice<JobInfo>> getAllPendingJobs() {
    Map<String, ParceledListSlice<JobInfo>> all = new HashMap<>();
    jobs.keySet()
        .forEach(key -> all.put(key.namespace, getAllPendingJobsInNamespace(key.namespace)));
    return all;
  }

  /** Runs one job. It is also the service's connection and the job's callback. */
  private final class Job {
    final JobKey key;
    final JobInfo info;
    final ArrayDeque<JobWorkItem> work = new ArrayDeque<>();
    private final IServiceConnection connection =
        BinderDispatcher.serve(IServiceConnection.class, this);
    private Clock.Timer timer;
    private IJobService running;
    private JobParameters parameters;
    private int workUnderWay;

    Job(JobKey key, JobInfo info) {
      this.key = key;
      this.info = info;
    }

    void startAfter(long millis) {
      boolean neverReady =
          info.getRequiredNetwork() != null && !DeviceNetwork.isConnected()
              || info.isRequireDeviceIdle()
              || info.getTriggerContentUris() != null;
      if (!neverReady || info.hasLateConstraint() && !info.isPeriodic()) {
        Intent intent = new Intent().setComponent(info.getService());
        timer =
            Clock.afterMillis(
                neverReady ? info.getMaxExecutionDelayMillis() : millis,
                () -> services.bindService(intent, null, connection, Context.BIND_AUTO_CREATE));
      }
    }

    public void connected(ComponentName name, IBinder service) {
      if (service != null) {
        running = IJobService.Stub.asInterface(service);
        parameters =
            NamedArguments.make(
                JobParameters.class,
                "callback",
                BinderDispatcher.serve(IJobCallback.class, this).asBinder(),
                "namespace",
                key.namespace,
                "jobId",
                key.id,
                "extras",
                info.getExtras(),
                "transientExtras",
                info.getTransientExtras(),
                "clipData",
                info.getClipData(),
                "isExpedited",
                ApiLevel.API >= 31 && info.isExpedited());
        ProcessRecord.callApp(running, it -> it.startJob(parameters));
      }
    }

    public void acknowledgeStartMessage(int id, boolean goesOn) {
      if (!goesOn) {
        jobFinished(id, false);
      }
    }

    public JobWorkItem dequeueWork(int id) {
      JobWorkItem next = work.poll();
      if (next != null) {
        workUnderWay++;
      } else if (workUnderWay == 0) {
        jobFinished(id, false);
      }
      return next;
    }

    public boolean completeWork() {
      workUnderWay--;
      return true;
    }

    public void jobFinished(int id, boolean again) {
      if (running == null) {
        return;
      }
      running = null;
      services.unbindService(connection);
      if (again || info.isPeriodic()) {
        startAfter(again ? info.getInitialBackoffMillis() : info.getIntervalMillis());
      } else {
        jobs.remove(key, this);
      }
    }

    void stop() {
      if (timer != null) {
        timer.cancel();
      }
      if (running != null) {
        ProcessRecord.callApp(running, it -> it.stopJob(parameters));
      }
      running = null;
      services.unbindService(connection);
    }
  }
}
