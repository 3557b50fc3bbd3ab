//! One search on one device, for the command line, the workers and the hosts alike.

use std::path::Path;
use std::time::Duration;

use retake_apk::SigningKey;
use retake_device::{Cancel, DeviceError, Profile};
use retake_device_farm::{Farm, PreparedApp, SearchDevices};
use retake_explore::{BadRule, ExecutionMode, ExploreOptions, Guide};
use retake_races::{RaceError, RaceOptions};
use retake_record::{RecordError, RecordOptions};
use retake_recording::state::AppState;
use retake_recording::{Flow, Recording, Secrets};
use retake_replay::{ReplayOptions, outcome_of};
use retake_report::Outcome;
use retake_report::search::{SearchProgress, SearchReport, SearchResult};
use retake_store::SearchOptions;

const DEFAULT_ACTIONS: u32 = 1000;
/// How many races are flipped unless the options say otherwise.
pub const DEFAULT_FLIPS: u32 = 200;

/// A search of one app on one device.
///
/// Its methods return `None` when they were cancelled before they had anything to report.
pub struct Search<'a> {
    pub farm: &'a Farm,
    pub app: &'a PreparedApp,
    pub profile: &'a Profile,
    pub key: Option<&'a SigningKey>,
    pub options: &'a SearchOptions,
    pub out: &'a Path,
    pub progress: &'a (dyn Fn(SearchProgress) + Sync),
    pub cancel: &'a Cancel,
}

/// Parses a search's options into the explorer's.
pub fn explore_options(options: &SearchOptions) -> Result<ExploreOptions, BadRule> {
    let unlimited = options.seconds.map(|_| u32::MAX);
    Ok(ExploreOptions {
        actions: options.actions.or(unlimited).unwrap_or(DEFAULT_ACTIONS) as usize,
        time: options.seconds.map(|seconds| Duration::from_secs(seconds.into())),
        seed: options.seed,
        strategy: options.strategy.as_deref().map(str::parse).transpose()?.unwrap_or_default(),
        mode: if options.faithful { ExecutionMode::Faithful } else { ExecutionMode::Approximate },
        inputs: options.inputs.iter().map(|rule| rule.parse()).collect::<Result<_, _>>()?,
        avoid: options.avoid.iter().map(|pattern| pattern.parse()).collect::<Result<_, _>>()?,
        secrets: secrets(options),
        ..ExploreOptions::default()
    })
}

fn secrets(options: &SearchOptions) -> Secrets {
    options.secrets.clone().into_iter().collect()
}

impl Search<'_> {
    /// Looks for crashes. Each start of the app has `state` as its data, and then plays `script`.
    pub fn explore(
        &self,
        state: Option<AppState>,
        script: Option<Flow>,
        guide: Option<&mut dyn Guide>,
    ) -> Option<SearchResult> {
        let Self { app, out, progress, .. } = *self;
        let options = match explore_options(self.options) {
            Ok(options) => ExploreOptions { state, script, ..options },
            Err(error) => return Some(SearchResult::failed(Outcome::Error, error)),
        };
        let (bench, device) = (self.bench(), &self.profile.name);
        let subject = retake_explore::ExploreContext {
            device_factory: &bench,
            device,
            app: &app.report.app,
            identity: &app.identity,
            options: &options,
            out,
            progress,
        };
        retake_explore::explore(subject, guide)
            .map_or_else(failed, |found| Some(self.ended(SearchReport::Crashes(found))))
    }

    /// Looks for crashes, starting from the data that `prefix` leaves.
    pub fn explore_after(&self, prefix: &Recording) -> Option<SearchResult> {
        match self.farm.state_after(self.app, self.profile, prefix, &self.replay_options(), self.cancel) {
            Ok(Ok(state)) => self.explore(Some(state), None, None),
            Ok(Err(report)) => Some(SearchResult::failed(
                report.outcome,
                format!("the prefix did not pass: {}", report.reason.unwrap_or_default()),
            )),
            Err(error) => failed(error),
        }
    }

    /// Looks for races in a recording, and flips them on as many as `devices` devices at once.
    pub fn races(&self, recording: Recording, devices: usize) -> Option<SearchResult> {
        let Self { app, out, progress, .. } = *self;
        let folder = tempfile::tempdir();
        let recorded = folder.as_ref().map_err(|error| RecordError::device(DeviceError::Fault(error.to_string())));
        let recording = match recorded.and_then(|folder| self.recorded(recording, folder.path())) {
            Ok(recording) => recording,
            Err(RecordError::Device { error, .. }) => return failed(error),
            Err(error) => return Some(SearchResult::failed(Outcome::Diverged, error)),
        };
        let max_flips = self.options.max_flips.unwrap_or(DEFAULT_FLIPS) as usize;
        let options =
            RaceOptions { replay: self.replay_options(), max_flips, devices, imported: self.options.imported.clone() };
        let launcher = app
            .report
            .app
            .launcher
            .as_ref()
            .and_then(|activity| activity.class().rsplit_once('.'))
            .map(|name| name.0.to_owned());
        let packages: Vec<_> = launcher.into_iter().chain([app.identity.package.clone()]).collect();
        let bench = self.bench();
        match retake_races::find_races(
            retake_races::RaceContext { device_factory: &bench, packages: &packages, options: &options, out, progress },
            recording,
        ) {
            Ok(found) => Some(self.ended(SearchReport::Races(found))),
            Err(RaceError::Device(error)) => failed(error),
            Err(ref error @ RaceError::NotPassed(ref report)) => Some(SearchResult::failed(report.outcome, error)),
        }
    }

    fn ended(&self, report: SearchReport) -> SearchResult {
        if self.cancel.is_cancelled() { SearchResult::cancelled(Some(report)) } else { report.into() }
    }

    /// Records a flow, and returns a recording as it is, since a flip needs the times and the streams of a recording.
    fn recorded(&self, recording: Recording, folder: &Path) -> Result<Recording, RecordError> {
        let Some(flow) = recording.to_flow() else { return Ok(recording) };
        let options = RecordOptions {
            secrets: secrets(self.options),
            state: recording.state().cloned(),
            ..RecordOptions::default()
        };
        let file = folder.join("flow.retake");
        self.farm.record(self.app, self.profile, &flow, &options, &file, self.cancel)?;
        Ok(Recording::open(&file)?)
    }

    fn bench(&self) -> SearchDevices<'_> {
        self.farm
            .search_devices(self.app, self.profile, self.key, self.cancel)
            .allowing_writes(self.options.allow_writes)
    }

    fn replay_options(&self) -> ReplayOptions {
        ReplayOptions {
            secrets: secrets(self.options),
            build: Some(self.app.identity.clone()),
            ..ReplayOptions::default()
        }
    }
}

fn failed(error: DeviceError) -> Option<SearchResult> {
    (error != DeviceError::Cancelled).then(|| SearchResult::failed(outcome_of(&error), error))
}
