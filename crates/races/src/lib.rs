//! Finds event races in a recording, flips them, and says which do harm. docs/races.md describes how.

mod builder;
pub mod clocks;
mod describe;
pub mod detect;
mod flips;
pub mod graph;
mod hold;
mod import;
mod queues;
pub mod trace;
mod vectors;
mod verify;

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Instant;

use retake_device::{DeviceError, DeviceFactory, Probes};
use retake_recording::journal::Crash;
use retake_recording::{RecordedCrash, Recording};
use retake_replay::{Purpose, ReplayOptions};
use retake_report::search::{Race, RaceReport, SearchProgress};
use retake_report::{Outcome, ReplayReport};

use flips::JudgedPair;
use graph::Graph;
pub use import::{BadReport, parse_report};
use verify::{Harm, Verifier};

/// How races are to be searched for.
#[derive(Debug, Clone)]
pub struct RaceOptions {
    pub replay: ReplayOptions,
    /// How many races are flipped at most. The others are left undecided.
    pub max_flips: usize,
    /// How many flips run at once.
    pub devices: usize,
    /// The locations in another detector's report.
    pub imported: Vec<String>,
}

/// An app on a virtual device, and where its results go.
#[derive(Clone, Copy)]
pub struct RaceContext<'a> {
    pub device_factory: &'a dyn DeviceFactory,
    /// The names of the packages that hold the app's own code.
    pub packages: &'a [String],
    pub options: &'a RaceOptions,
    /// The folder for the results. The report's paths are relative to it.
    pub out: &'a Path,
    pub progress: &'a (dyn Fn(SearchProgress) + Sync),
}

/// Why a search for races could not be made.
#[derive(Debug, thiserror::Error)]
pub enum RaceError {
    #[error("races are looked for in a replay that passes, and this one did not: {}", .0.reason.as_deref().unwrap_or_default())]
    NotPassed(Box<ReplayReport>),
    #[error(transparent)]
    Device(#[from] DeviceError),
}

impl From<trace::BadTrace> for RaceError {
    fn from(error: trace::BadTrace) -> Self {
        let kind = if let trace::BadTrace::Unreadable(_) = error { DeviceError::Fault } else { DeviceError::OverLimit };
        kind(error.to_string()).into()
    }
}

impl RaceContext<'_> {
    fn is_own(&self, place: &str) -> bool {
        self.packages.iter().any(|package| place.strip_prefix(package).is_some_and(|rest| rest.starts_with('.')))
    }
}

/// Traces a recording, flips its races, and reports on each. After a cancellation it gives the verdicts that it has,
/// and leaves the other races undecided.
pub fn find_races(context: RaceContext<'_>, mut recording: Recording) -> Result<RaceReport, RaceError> {
    let began = Instant::now();
    fs::create_dir_all(context.out).map_err(unwritable)?;
    (context.progress)(SearchProgress { doing: "Tracing".to_owned(), done: 0, total: 1 });
    (recording.crash, recording.header.flip) = (None, None);
    let verifier = Verifier::new(context, &recording);
    let (device, graphs) = trace(&verifier, Vec::new())?;
    let mut judged = flips::judge_all(context, &verifier, &graphs)?;
    judged.sort_by_key(|one| (one.judgement.verdict, !one.is_own));

    let harmful = || judged.iter().filter(|one| one.judgement.harm.is_some());
    let wanted: Vec<_> = harmful().flat_map(|one| one.pair.accesses).collect();
    let with_stacks = match (!wanted.is_empty()).then(|| trace(&verifier, wanted)) {
        None | Some(Err(RaceError::Device(DeviceError::Cancelled))) => Vec::new(),
        Some(traced) => traced?.1,
    };
    let flips = verifier.flips.load(Ordering::Relaxed);
    let mut races = Vec::new();
    for JudgedPair { process, pair, judgement, is_own } in &judged {
        let graph = &graphs[*process];
        let mut race = describe::race(graph, pair, judgement, *is_own);
        if let Some(harm) = &judgement.harm {
            for (access, &index) in race.accesses.iter_mut().zip(&pair.accesses) {
                let again = with_stacks
                    .get(*process)
                    .filter(|again| index < again.accesses.len() && again.site(index).key == graph.site(index).key);
                access.stack = again.and_then(|again| again.stacks.get(&index).cloned());
            }
            race.graph = describe::causes(graph, pair, &recording);
            keep_harm(&mut race, harm, &mut recording, context.out, races.len() + 1)?;
        }
        races.push(race);
    }
    Ok(RaceReport {
        imported: context.options.imported.iter().map(|location| import::verdict_on(location, &races)).collect(),
        races,
        device,
        events: graphs.iter().map(|graph| graph.tasks.len()).sum(),
        accesses: graphs.iter().map(|graph| graph.accesses.len()).sum(),
        flips,
        wall_ms: began.elapsed().as_millis() as u64,
    })
}

/// Replays with probes, and gives the device's name and a graph for each of the app's processes.
fn trace(verifier: &Verifier, stacks_at: Vec<usize>) -> Result<(String, Vec<Graph>), RaceError> {
    let observed = verifier.replay(Probes::Trace { stacks_at }, Purpose::Trace)?;
    if observed.report.outcome != Outcome::Passed {
        return Err(RaceError::NotPassed(Box::new(observed.report)));
    }
    let processes = trace::parse(&observed.probed.into_iter().flat_map(|probed| probed.trace).collect::<Vec<_>>())?;
    if processes.is_empty() {
        return Err(DeviceError::Unsupported("only a virtual device can trace an app".to_owned()).into());
    }
    Ok((observed.report.device, processes.iter().map(|ops| Graph::of(ops)).collect::<Result<_, _>>()?))
}

/// Saves a harmful race's recording and frames, and names them in its report.
fn keep_harm(
    race: &mut Race,
    harm: &Harm,
    recording: &mut Recording,
    out: &Path,
    number: usize,
) -> Result<(), DeviceError> {
    let at = recording.steps.last().map_or(0, |step| step.end());
    let crash = harm.crash.clone().map(|it| Crash {
        exception: it.exception,
        message: it.message,
        thread: String::new(),
        stack: it.stack,
    });
    (recording.header.flip, recording.crash) =
        (Some(harm.flip.clone()), crash.map(|crash| RecordedCrash { at, crash }));
    recording.replace_steps(recording.steps.clone());
    recording.save(&out.join(race.recording.insert(format!("race-{number:02}.retake")))).map_err(unwritable)?;
    for ((name, frame), order) in race.frames.iter_mut().zip(&harm.frames).zip(["recorded", "flipped"]) {
        if let Some(frame) = frame {
            fs::write(out.join(name.insert(format!("race-{number:02}-{order}.png"))), frame.to_png())
                .map_err(unwritable)?;
        }
    }
    (race.crash, race.differences) = (harm.crash.clone(), harm.differences.clone());
    Ok(())
}

fn unwritable(error: impl std::fmt::Display) -> DeviceError {
    DeviceError::Fault(format!("cannot write the results: {error}"))
}
