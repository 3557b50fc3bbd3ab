//! Runs the replays and searches that a worker or a device host has leased.

use retake_apk::SigningKey;
use retake_device::{Cancel, DeviceChoice, DeviceError};
use retake_device_farm::{Farm, FarmError, PreparedApp, Prewarmer};
use retake_replay::{Pace, ReplayOptions, outcome_of};
use retake_report::ReplayReport;
use retake_report::search::SearchResult;
use retake_store::{Expect, RunOptions, SearchKind};
use retake_workers::{Replayer, SearchTask, Task, Upload};

use crate::search::Search;

/// A search for races takes this many devices, though it counts as one job.
const FLIPS_AT_ONCE: usize = 2;

/// This machine's farm, as a server uses it.
pub struct Runner {
    /// The spare devices, if any are kept started.
    pub(crate) prewarmer: Option<Prewarmer>,
    pub farm: Farm,
    recording_limits: retake_recording::Limits,
}

impl Runner {
    /// Makes a runner once devices can start, which the first time means a download.
    pub fn ready(farm: Farm, recording_limits: retake_recording::Limits, cancel: &Cancel) -> Result<Self, FarmError> {
        farm.ready(cancel)?;
        Ok(Self::new(farm, recording_limits))
    }

    /// Makes a runner without waiting for virtual devices, for a machine that may offer none.
    pub fn new(farm: Farm, recording_limits: retake_recording::Limits) -> Self {
        Self { prewarmer: None, farm: farm.keeping_warm(), recording_limits }
    }

    /// Keeps `spares` devices started while there is nothing to do; by default, as many as can run at once.
    pub fn with_spares(self, spares: Option<usize>) -> Self {
        let spares = spares.unwrap_or(usize::MAX);
        Self { prewarmer: (spares > 0).then(|| Prewarmer::start(&self.farm, spares)), ..self }
    }

    /// Replays an app that is already prepared, on the real device with this `serial` or else on a virtual one.
    pub fn replay_prepared(
        &self,
        app: &PreparedApp,
        task: &Task<'_>,
        serial: Option<&str>,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<ReplayReport>> {
        let mut recording = retake_script::load_upload(task.recording, &self.recording_limits)?;
        task.recording_name.clone_into(&mut recording.name);
        let options = replay_options(task.options)?;
        options.check(&recording, &app.identity.package)?;
        let hosts = task.options.allow_hosts.iter().map(|host| host.parse()).collect::<Result<Vec<_>, _>>()?;
        let (farm, mut choice) = (self.farm.allowing(&hosts), task.device.parse::<DeviceChoice>()?);
        Ok(match (serial, &mut choice.real) {
            (Some(serial), Some(filter)) => {
                filter.serial = Some(serial.to_owned());
                farm.replay_real(app, &choice, &recording, &options, task.out, cancel).ok()
            }
            _ => farm
                .replay_virtual(app, [&task.first_device.parse()?, &choice], &recording, &options, task.out, cancel)
                .ok(),
        })
    }

    /// Searches an app that is already prepared, on the real device with this `serial` or else on a virtual one.
    pub fn search_prepared(
        &self,
        app: &PreparedApp,
        task: &SearchTask<'_>,
        serial: Option<&str>,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<SearchResult>> {
        let recording =
            task.recording.map(|file| retake_script::load_upload(file, &self.recording_limits)).transpose()?;
        let hosts = task.options.allow_hosts.iter().map(|host| host.parse()).collect::<Result<Vec<_>, _>>()?;
        let (farm, mut choice) = (self.farm.allowing(&hosts), task.device.parse::<DeviceChoice>()?);
        choice.real.iter_mut().for_each(|filter| filter.serial = serial.map(str::to_owned));
        let profile = farm.resolve(&choice, app, cancel).map_err(anyhow::Error::msg)?;
        let SearchTask { options, out, progress, .. } = *task;
        let search = Search { farm: &farm, app, profile: &profile, key: None, options, out, progress, cancel };
        Ok(match (task.kind, recording) {
            (SearchKind::Races, recording) => search.races(
                recording.ok_or_else(|| anyhow::anyhow!("it has no recording"))?,
                FLIPS_AT_ONCE.min(farm.capacity()),
            ),
            (_, Some(script)) if options.script && script.to_flow().is_some() => {
                search.explore(script.state().cloned(), script.to_flow(), None)
            }
            (_, Some(prefix)) => search.explore_after(&prefix),
            (_, None) => search.explore(None, None, None),
        })
    }
}

impl Replayer for Runner {
    fn capacity(&self) -> usize {
        self.farm.capacity()
    }

    fn replay(&self, upload: &Upload<'_>, task: &Task<'_>, cancel: &Cancel) -> anyhow::Result<Option<ReplayReport>> {
        let app = match self.farm.prepare(upload.apk, &SigningKey::from_pem(upload.signing_key.as_bytes())?) {
            Ok(app) => app,
            Err(error) => {
                let error = DeviceError::from(error);
                let (outcome, reason) = (outcome_of(&error), error.to_string());
                return Ok(Some(ReplayReport::not_started(task.device, task.recording_name, outcome, reason)));
            }
        };
        self.replay_prepared(&app, task, None, cancel)
    }

    fn search(
        &self,
        upload: &Upload<'_>,
        task: &SearchTask<'_>,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<SearchResult>> {
        match self
            .farm
            .prepare(upload.apk, &SigningKey::from_pem(upload.signing_key.as_bytes())?)
            .map_err(DeviceError::from)
        {
            Ok(app) => self.search_prepared(&app, task, None, cancel),
            Err(error) => Ok(Some(SearchResult::failed(outcome_of(&error), error))),
        }
    }
}

fn replay_options(options: &RunOptions) -> anyhow::Result<ReplayOptions> {
    let (live, schedule, ignore) = options.about_streams()?;
    Ok(ReplayOptions {
        expect_crash: options.expect == Some(Expect::Crash),
        pace: match options.pace {
            retake_store::Pace::Recorded => Pace::Recorded,
            retake_store::Pace::Fast => Pace::Fast,
        },
        strict: options.strict,
        secrets: options.secrets.clone().into_iter().collect(),
        patterns: options.user_patterns()?,
        live,
        schedule,
        ignore,
        ..ReplayOptions::default()
    })
}
