//! The replay job: fetch the inputs, run a device, keep what it found.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{anyhow, ensure};
use retake_device::Cancel;
use retake_report::search::Searched;
use retake_report::{Outcome, ReplayReport};
use retake_store::{Error, Findings, Job, Replay, Result, RunOptions};

use crate::search::{self, SearchTask};
use crate::verdict::{conclude, exhausted, failure};
use crate::{Context, findings, pause};

/// How many times to ask a database or an object store that is failing.
const STORE_TRIES: u32 = 8;

/// Whatever has devices.
pub trait Replayer: Send + Sync {
    /// How many replays it can do at once.
    fn capacity(&self) -> usize;

    /// `None` when it stopped for `cancel`. An error is a fault of ours, as [`Outcome::Error`] is.
    fn replay(&self, app: &Upload<'_>, task: &Task<'_>, cancel: &Cancel) -> anyhow::Result<Option<ReplayReport>>;

    /// The same for a search, except that a cancelled one gives what it has found.
    fn search(&self, app: &Upload<'_>, task: &SearchTask<'_>, cancel: &Cancel) -> anyhow::Result<Option<Searched>>;
}

/// An app as it was uploaded.
pub struct Upload<'a> {
    pub apk: &'a Path,
    /// The organization's key, as PEM text.
    pub signing_key: &'a str,
}

pub struct Task<'a> {
    pub recording: &'a Path,
    pub recording_name: &'a str,
    /// A profile, a serial or a filter, with its options.
    pub device: &'a str,
    /// The run's, which a script's bare coordinates are taken to be meant for.
    pub first_device: &'a str,
    pub options: &'a RunOptions,
    /// An empty folder, which the report's paths must be relative to.
    pub out: &'a Path,
}

pub fn run(context: &Context, replayer: &dyn Replayer, job: &Job, cancel: &Cancel) -> Result<()> {
    if let Some(inputs) = patiently(context, cancel, || job.search_inputs())? {
        return search::run(context, replayer, job, &inputs, cancel);
    }
    let id = job.subject.parse()?;
    let replay = patiently(context, cancel, || job.tenant.replay(&id))?;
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
    patiently(context, cancel, || conclude(job, &replay, &found, context.settings.retry_delay))
}

/// Ends the replays whose real devices have all gone.
pub fn end_stranded(context: &Context) -> Result<()> {
    while let Some(job) = context.store.claim_stranded(context.settings.lease)? {
        let why = "no host has a device for it any more";
        match job.search_inputs()? {
            Some(inputs) => {
                job.finish_part(&inputs.part, &Searched::failed(Outcome::Error, why), &Default::default(), None)?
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
    fn run(&self, replayer: &dyn Replayer) -> anyhow::Result<Option<Findings>> {
        let Self { context, job, replay, cancel, folder } = *self;
        let inputs = patiently(context, cancel, || job.tenant.replay_inputs(replay))?;
        let out = folder.join("out");
        std::fs::create_dir(&out)?;
        let apk = patiently(context, cancel, || inputs.apk.local(&folder.join("app")))?;
        let app = Upload { apk: &apk, signing_key: &inputs.signing_key };
        let task = Task {
            recording: &patiently(context, cancel, || inputs.recording.local(&folder.join("recording")))?,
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
        findings::gather(report, &inputs, &out).map(Some)
    }
}

/// Rides out a short outage, which would otherwise use up an attempt or waste a finished replay.
fn patiently<T>(context: &Context, cancel: &Cancel, ask: impl Fn() -> Result<T>) -> Result<T> {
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
