//! Keeps a job's lease alive while the job runs, and stops the job when it is cancelled or the lease is gone.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use retake_device::Cancel;
use retake_store::{Error, Heartbeat, Job, Result};

use crate::{Context, STOP_CHECK};

/// How often the lease is renewed, which is also the longest that a cancelled replay goes on.
const HEARTBEAT_EVERY: Duration = Duration::from_secs(1);

/// Runs `work` on a job, and renews the job's lease meanwhile.
pub fn hold(context: &Context, job: &Job, work: impl Fn(&Job, &Cancel) -> Result<()>) {
    let span = tracing::info_span!("job", subject = %job.subject, attempt = job.attempt);
    let cancel = Cancel::default();
    let result = thread::scope(|scope| {
        let (_working, done) = mpsc::channel();
        scope.spawn(|| span.in_scope(|| renew_lease(context, job, &cancel, done)));
        span.in_scope(|| catch_unwind(AssertUnwindSafe(|| work(job, &cancel))))
    });
    // A job that is left here has its lease run out, and is tried again.
    span.in_scope(|| match result {
        Ok(Ok(())) => {}
        Ok(Err(Error::LeaseLost | Error::NotFound(_))) => tracing::info!("the job was cancelled or taken over"),
        Ok(Err(error)) => tracing::error!(%error, "the job failed"),
        Err(_) => tracing::error!("the job panicked"),
    });
}

fn renew_lease(context: &Context, job: &Job, cancel: &Cancel, done: Receiver<()>) {
    let term = context.settings.lease;
    let mut last = Instant::now();
    while done.recv_timeout(STOP_CHECK) == Err(RecvTimeoutError::Timeout) {
        if context.stopping.is_cancelled() {
            cancel.cancel();
        }
        if last.elapsed() >= HEARTBEAT_EVERY.min(term / 4) {
            last = Instant::now();
            match job.heartbeat(term) {
                Ok(Heartbeat::Continue) => {}
                Ok(Heartbeat::Cancelled) => cancel.cancel(),
                Err(Error::LeaseLost) => return cancel.cancel(),
                Err(error) => tracing::warn!(%error, "cannot renew the lease"),
            }
        }
    }
}
