package dev.retake.device.system;

import android.app.job.JobInfo;
import android.app.job.JobWorkItem;
import android.content.pm.ParceledListSlice;
import dev.retake.device.reflect.ApiLevel;

/** Serves {@code IJobScheduler} up to API 33, where jobs have no namespaces. */
record JobSchedulerService33(JobSchedulerService jobs) {
  public int schedule(JobInfo info) {
    return jobs.schedule(null, info);
  }

  public int enqueue(JobInfo info, JobWorkItem work) {
    return jobs.enqueue(null, info, work);
  }

  public void cancel(int id) {
    jobs.cancel(null, id);
  }

  public void cancelAll() {
    jobs.cancelAll();
  }

  public JobInfo getPendingJob(int id) {
    return jobs.getPendingJob(null, id);
  }

  public Object getAllPendingJobs() {
    ParceledListSlice<JobInfo> all = jobs.getAllPendingJobsInNamespace(null);
    return ApiLevel.API < 29 ? all.getList() : all;
  }
}
