//! Finds an app's crashes, proves them, and cuts them down to a few steps. docs/exploring.md describes how.

mod action;
mod candidates;
mod diagnosis;
mod explorer;
mod intents;
mod minimize;
mod model;
mod options;
mod paths;
mod performer;
mod slicing;
mod strategy;
mod trial;
mod values;
mod widget;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::Instant;

use retake_apk::ApkInfo;
use retake_device::{DeviceError, DeviceFactory};
use retake_recording::AppIdentity;
use retake_report::search::{Activities, DeviceExploration, Exploration, SearchProgress};

pub use minimize::{Minimized, minimize};
pub use options::{BadRule, ExecutionMode, ExploreOptions, InputRule, StrategyName, TextPattern};
pub use strategy::{Decision, Guide};

/// An app on one kind of device, and where its results go.
#[derive(Clone, Copy)]
pub struct ExploreContext<'a> {
    pub device_factory: &'a dyn DeviceFactory,
    /// The name of the device's profile.
    pub device: &'a str,
    pub app: &'a ApkInfo,
    pub identity: &'a AppIdentity,
    pub options: &'a ExploreOptions,
    /// The folder for the results. The report's paths are relative to it.
    pub out: &'a Path,
    pub progress: &'a (dyn Fn(SearchProgress) + Sync),
}

/// Explores an app, verifies its crashes, and records a way to each activity that it reached.
///
/// A `guide` chooses each action in place of the options' strategy. An error is one that ended it before it began.
/// After a cancellation it gives what it has found until then.
pub fn explore(context: ExploreContext<'_>, guide: Option<&mut dyn Guide>) -> Result<Exploration, DeviceError> {
    let began = Instant::now();
    fs::create_dir_all(context.out).map_err(unwritable)?;
    let mut found = explorer::explore(context, guide)?;
    if !context.options.proves {
        (found.crashes, found.arrivals) = Default::default();
    }
    let exploring_ms = began.elapsed().as_millis() as u64;

    let tell = |doing: &str, done, total| (context.progress)(SearchProgress { doing: doing.to_owned(), done, total });
    let mut findings = Vec::new();
    for (index, crashes) in found.crashes.values().enumerate() {
        tell("Verifying crashes", index, found.crashes.len());
        findings.push(diagnosis::diagnose(context, crashes, index + 1)?);
    }
    findings.sort_by_key(|finding| finding.verdict);

    let mut missed = intents::activities(context.app);
    let (total, mut paths) = (missed.len(), Vec::new());
    for (index, (activity, traces)) in found.arrivals.iter().enumerate() {
        tell("Recording a way to each activity", index, found.arrivals.len());
        match paths::record(context, activity, traces, paths.len() + 1) {
            Err(DeviceError::Cancelled) => break,
            path => paths.extend(path?),
        }
    }
    missed.retain(|activity| paths.iter().all(|path| path.activity != *activity));
    Ok(Exploration {
        actions: found.tour.actions,
        activities: Activities { visited: paths.len(), total, missed },
        findings,
        recordings: paths.iter().map(|path| path.recording.clone()).collect(),
        paths,
        devices: vec![DeviceExploration { exploring_ms, wall_ms: began.elapsed().as_millis() as u64, ..found.tour }],
    })
}

fn unwritable(error: impl std::fmt::Display) -> DeviceError {
    DeviceError::Fault(format!("cannot write the results: {error}"))
}

/// Gives a hash that is the same in every process, unlike those of a map.
fn key_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
