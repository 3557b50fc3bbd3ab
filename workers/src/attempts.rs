//! What becomes of a replay's job after an attempt, whether a worker or a host has made it.

use std::time::Duration;

use retake_report::{Outcome, ReplayReport};
use retake_store::{Job, Replay, ReplayResult, Result};

pub(crate) const MAX_ATTEMPTS: u32 = 3;

/// Makes the result of a replay that ended in a fault of ours.
pub fn failure(replay: &Replay, reason: String) -> ReplayResult {
    ReplayResult::of(ReplayReport::not_started(&replay.device, &replay.recording_name, Outcome::Error, reason))
}

/// Returns the result of a job that has been leased too often, each time to someone who was never heard of again.
pub fn exhausted(job: &Job, replay: &Replay) -> Option<ReplayResult> {
    (job.attempt > MAX_ATTEMPTS).then(|| failure(replay, format!("no worker finished it in {MAX_ATTEMPTS} attempts")))
}

/// Queues the job again, moves it to a real device, or keeps what it found.
pub fn conclude(job: &Job, replay: &Replay, found: &ReplayResult, retry_delay: Duration) -> Result<()> {
    let report = &found.report;
    if report.outcome == Outcome::Error {
        tracing::warn!(reason = report.reason, "the replay ended in an error");
        if job.attempt < MAX_ATTEMPTS {
            return job.retry(retry_delay * job.attempt);
        }
    }
    if report.outcome == Outcome::Unsupported && job.wants.is_none() && job.move_to_real(replay)? {
        tracing::info!(reason = report.reason, "the replay moves to a real device");
        return Ok(());
    }
    job.finish_replay(found)?;
    tracing::info!(device = replay.device, outcome = report.outcome.name(), ms = report.wall_ms, "replay finished");
    Ok(())
}
