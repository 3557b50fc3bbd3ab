//! The replay job: fetch the inputs, run a device, keep what it found.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{anyhow, ensure};
use retake_device::Cancel;
use retake_report::Outcome;
use retake_report::search::SearchResult;
use retake_store::{Error, Job, Replay, ReplayResult, Result};

use crate::attempts::{conclude, exhausted, failure};
use crate::replayer::{Replayer, Task, Upload};
use crate::{Context, pause, results, search};

/// How many times to ask a database or an object store that is failing.
const STORE_TRIES: u32 = 8;

/// Does a job of the replay queue, which is a replay or a part of a search.
pub fn run(context: &Context, replayer: &dyn Replayer, job: &Job, cancel: &Cancel) -> Result<()> {
    if let Some(inputs) = with_retries(context, cancel, || job.search_inputs())? {
        return search::run(context, replayer, job, &inputs, cancel);
    }
    let id = job.subject.parse()?;
    let replay = with_retries(context, cancel, || job.tenant.replay(&id))?;
    let scratch = context.store.scratch()?;
    let attempt = Attempt { context, job, replay: &replay, cancel, folder: scratch.path() };
    let found = match exhausted(job, &replay).map_or_else(|| attempt.run(replayer), |found| Ok(Some(found))) {
        Ok(Some(found)) => found,
        Ok(None) => return job.hand_back(),
        Err(error) => failure(&replay, format!("{error:#}")),
    };
    // The signal that stops this process may have reached its devices first.
    if found.report.outcome == Outcome::Error && context.draining.is_cancelled() {
        return job.hand_back();
    }
    with_retries(context, cancel, || conclude(job, &replay, &found, context.settings.retry_delay))
}

/// Ends the replays whose real devices have all gone.
pub fn end_stranded(context: &Context) -> Result<()> {
    while let Some(job) = context.store.claim_stranded(context.settings.lease)? {
        let why = "no host has a device for it any more";
        match job.search_inputs()? {
            Some(inputs) => {
                job.finish_part(&inputs.part, &SearchResult::failed(Outcome::Error, why), &Default::default(), None)?
            }
            None => job.finish_replay(&failure(&job.tenant.replay(&job.subject.parse()?)?, why.to_owned()))?,
        }
    }
    Ok(())
}

struct Attempt<'a> {
    context: &'a Context,
    job: &'a Job,
    replay: &'a Replay,
    cancel: &'a Cancel,
    folder: &'a Path,
}

impl Attempt<'_> {
    fn run(&self, replayer: &dyn Replayer) -> anyhow::Result<Option<ReplayResult>> {
        let Self { context, job, replay, cancel, folder } = *self;
        let inputs = with_retries(context, cancel, || job.tenant.replay_inputs(replay))?;
        let out = folder.join("out");
        std::fs::create_dir(&out)?;
        let apk = with_retries(context, cancel, || inputs.apk.local(&folder.join("app")))?;
        let app = Upload { apk: &apk, signing_key: &inputs.signing_key };
        let task = Task {
            recording: &with_retries(context, cancel, || inputs.recording.local(&folder.join("recording")))?,
            recording_name: &replay.recording_name,
            device: &replay.device,
            first_device: &inputs.first_device,
            options: &inputs.options,
            out: &out,
        };
        let replayed = catch_unwind(AssertUnwindSafe(|| replayer.replay(&app, &task, cancel)));
        let Some(report) = replayed.map_err(|_| anyhow!("the replay panicked"))?? else {
            ensure!(cancel.is_cancelled(), "the replay stopped although it was not cancelled");
            return Ok(None);
        };
        results::gather(report, &inputs, &out).map(Some)
    }
}

/// Asks the store again during a short outage, which would otherwise use up an attempt or waste a finished replay.
fn with_retries<T>(context: &Context, cancel: &Cancel, ask: impl Fn() -> Result<T>) -> Result<T> {
    for tries in 1..STORE_TRIES {
        match ask() {
            Err(error @ (Error::Database(_) | Error::Pool(_) | Error::Io(_))) if !cancel.is_cancelled() => {
                tracing::warn!(%error, "the store is failing; trying again");
                pause(context.settings.retry_delay * tries, cancel);
            }
            result => return result,
        }
    }
    ask()
}
