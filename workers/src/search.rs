//! The job of one part of a search.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::ensure;
use retake_device::Cancel;
use retake_recording::Recording;
use retake_report::Outcome;
use retake_report::search::{SearchProgress, SearchReport, SearchResult};
use retake_store::{Content, Heartbeat, Job, NewRecording, NewRun, Result, RunId, SearchInputs, Tags};

use crate::Context;
use crate::attempts::MAX_ATTEMPTS;
use crate::replayer::{Replayer, SearchTask, Upload};
use crate::results::{add_file, retrace};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);

/// Passes progress on no more than once a second.
pub fn throttled(tell: impl Fn(SearchProgress) + Sync) -> impl Fn(SearchProgress) + Sync {
    let last = Mutex::new(None::<Instant>);
    move |progress| {
        if let Some(mut last) =
            last.try_lock().ok().filter(|last| last.is_none_or(|last| last.elapsed() >= PROGRESS_EVERY))
        {
            *last = Some(Instant::now());
            tell(progress);
        }
    }
}

pub(crate) fn run(
    context: &Context,
    replayer: &dyn Replayer,
    job: &Job,
    inputs: &SearchInputs,
    cancel: &Cancel,
) -> Result<()> {
    let scratch = context.store.scratch()?;
    let out = scratch.path().join("out");
    let attempt = || {
        std::fs::create_dir(&out)?;
        let apk = job.tenant.build_file(&inputs.search.build_id)?.local(&scratch.path().join("app"))?;
        let recording =
            inputs.recording.as_ref().map(|file| file.local(&scratch.path().join("recording"))).transpose()?;
        let progress = throttled(|progress| drop(job.report_progress(&progress)));
        let (kind, device, options) = (inputs.search.kind, &inputs.part.device, &inputs.options);
        let task =
            SearchTask { kind, recording: recording.as_deref(), device, options, out: &out, progress: &progress };
        let searched =
            replayer.search(&Upload { apk: &apk, signing_key: &job.tenant.signing_key()? }, &task, cancel)?;
        ensure!(searched.is_some() || cancel.is_cancelled(), "the search stopped although it was not cancelled");
        Ok(searched)
    };
    let searched = match exhausted(job).map_or_else(attempt, |searched| Ok(Some(searched))) {
        Ok(Some(searched)) => searched,
        Ok(None) => return job.hand_back(),
        Err(error) => SearchResult::failed(Outcome::Error, format!("{error:#}")),
    };
    if searched.outcome == Outcome::Error && !searched.cancelled && context.draining.is_cancelled() {
        return job.hand_back();
    }
    conclude(job, inputs, searched, &out, &context.settings)
}

/// Returns the result of a job that has been leased too often, each time to someone who was never heard of again.
pub fn exhausted(job: &Job) -> Option<SearchResult> {
    (job.attempt > MAX_ATTEMPTS)
        .then(|| SearchResult::failed(Outcome::Error, format!("no worker finished it in {MAX_ATTEMPTS} attempts")))
}

/// Queues the job again, or keeps what it found, whose files are in `out`.
pub fn conclude(
    job: &Job,
    inputs: &SearchInputs,
    mut searched: SearchResult,
    out: &Path,
    settings: &crate::Settings,
) -> Result<()> {
    let files = gather(&mut searched, inputs, out).unwrap_or_else(|error| {
        searched = SearchResult::failed(Outcome::Error, format!("{error:#}"));
        BTreeMap::new()
    });
    if searched.outcome == Outcome::Error && !searched.cancelled && job.attempt < MAX_ATTEMPTS {
        tracing::warn!(reason = searched.reason, "the search ended in an error");
        return job.retry(settings.retry_delay * job.attempt);
    }
    // Only its worker is stopping, so another does the whole search.
    if job.heartbeat(settings.lease)? == Heartbeat::Continue && searched.cancelled {
        return job.hand_back();
    }
    // A full quota costs a finding its replay, but not its files.
    let run = replay_proofs(job, inputs, &searched, out)
        .inspect_err(|error| tracing::warn!(%error, "cannot replay the findings"));
    let folder = |name: &str| format!("{:02}/{name}", inputs.part.position + 1);
    searched.paths_mut().for_each(|path| *path = folder(path));
    let files = files.into_iter().map(|(name, content)| (folder(&name), content)).collect();
    job.finish_part(&inputs.part, &searched, &files, run.ok().flatten().as_ref())
}

fn gather(searched: &mut SearchResult, inputs: &SearchInputs, out: &Path) -> anyhow::Result<BTreeMap<String, Content>> {
    let mut files = BTreeMap::new();
    searched.paths_mut().try_for_each(|name| add_file(&mut files, name, &out.canonicalize()?))?;
    match (&mut searched.report, inputs.mapping.as_ref().map(|mapping| mapping.read_all()).transpose()?) {
        (Some(SearchReport::Crashes(found)), Some(mapping)) => {
            found
                .findings
                .iter_mut()
                .try_for_each(|finding| retrace(&mut finding.exception, &mut finding.stack, &mapping))?;
        }
        (Some(SearchReport::Races(found)), Some(mapping)) => {
            let mut crashes = found.races.iter_mut().filter_map(|race| race.crash.as_mut());
            crashes.try_for_each(|crash| retrace(&mut crash.exception, &mut crash.stack, &mapping))?;
        }
        _ => {}
    }
    Ok(files)
}

/// Stores the recording of each verified crash or harmful race, and gives it a replay that can be watched and shared.
fn replay_proofs(
    job: &Job,
    inputs: &SearchInputs,
    searched: &SearchResult,
    out: &Path,
) -> anyhow::Result<Option<RunId>> {
    let mut replays = Vec::new();
    for (name, path) in searched.report.iter().flat_map(SearchReport::proofs) {
        let (file, name) = (out.join(path), retake_store::as_name(&name));
        let new = NewRecording::of(&Recording::open(&file)?, name, Tags::typed("finding"));
        replays.push((job.tenant.add_recording(&new, &Content::of(&file)?, None)?.id, inputs.part.device.clone()));
    }
    let (build, origin) = (inputs.search.build_id.clone(), inputs.search.origin.clone());
    let new = NewRun { build, replays, options: inputs.options.for_run(), origin };
    Ok((!new.replays.is_empty()).then(|| job.tenant.create_run(&new, None)).transpose()?.map(|run| run.id))
}
