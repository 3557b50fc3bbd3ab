//! This machine's devices, as the workers and the portal see them.

use std::sync::mpsc::Receiver;

use retake_api::{Rewriter, Rewriting, Rewritten, Studio, Take, Unfinished};
use retake_apk::SigningKey;
use retake_device::live::{Watcher, Wish};
use retake_device::{Cancel, Choice, DeviceError};
use retake_device_farm::{Extras, Farm, FarmError, FarmSettings, PreparedApp, Standby};

use retake_record::{Person, RecordError, RecordOptions};
use retake_replay::{Calibration, Pace, ReplayOptions, outcome_of};
use retake_report::ReplayReport;
use retake_report::search::Searched;
use retake_store::{Expect, RunOptions, SearchKind, StoredFile};
use retake_workers::search::SearchTask;
use retake_workers::{Replayer, Task, Upload};

use crate::search::Search;

/// A search for races takes this many devices, though it counts as one job.
const FLIPS_AT_ONCE: usize = 2;

pub struct Devices {
    standby: Option<Standby>,
    pub farm: Farm,
    recording_limits: retake_recording::Limits,
}

impl Devices {
    /// Returns once devices can start, which the first time means a download.
    pub fn ready(farm: Farm, recording_limits: retake_recording::Limits, cancel: &Cancel) -> Result<Self, FarmError> {
        farm.ready(cancel)?;
        Ok(Self::new(farm, recording_limits))
    }

    pub fn new(farm: Farm, recording_limits: retake_recording::Limits) -> Self {
        Self { standby: None, farm: farm.keeping_warm(), recording_limits }
    }

    /// By default, one for each device.
    pub fn with_spares(self, spares: Option<usize>) -> Self {
        let spares = spares.unwrap_or(usize::MAX);
        Self { standby: (spares > 0).then(|| Standby::start(&self.farm, spares)), ..self }
    }

    /// Does a task whose app is prepared, on the real device with this `serial` or else on a virtual one.
    pub fn play(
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
        let (farm, mut choice) = (self.farm.allowing(&hosts), task.device.parse::<Choice>()?);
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

    /// The same for a search.
    pub fn search_in(
        &self,
        app: &PreparedApp,
        task: &SearchTask<'_>,
        serial: Option<&str>,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<Searched>> {
        let recording =
            task.recording.map(|file| retake_script::load_upload(file, &self.recording_limits)).transpose()?;
        let hosts = task.options.allow_hosts.iter().map(|host| host.parse()).collect::<Result<Vec<_>, _>>()?;
        let (farm, mut choice) = (self.farm.allowing(&hosts), task.device.parse::<Choice>()?);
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

/// Prepares apps as devices get them. It needs no JDK.
pub fn rewriter(apk_limits: retake_apk::Limits) -> Box<Rewriter> {
    Box::new(move |apk, key, Rewriting { interceptors, tester }| {
        let prepared = Farm::open(FarmSettings { apk_limits, ..Default::default() })
            .and_then(|it| it.prepare_with(apk, key, Extras { interceptors, tester, unhooked: false }));
        prepared.map(|app| Rewritten { key: app.key(), apk: app.apk, report: app.report }).map_err(
            |error| match error {
                FarmError::Apk(error) => error,
                error => retake_apk::Error::internal(error.code(), error),
            },
        )
    })
}

impl Replayer for Devices {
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
        self.play(&app, task, None, cancel)
    }

    fn search(&self, upload: &Upload<'_>, task: &SearchTask<'_>, cancel: &Cancel) -> anyhow::Result<Option<Searched>> {
        match self
            .farm
            .prepare(upload.apk, &SigningKey::from_pem(upload.signing_key.as_bytes())?)
            .map_err(DeviceError::from)
        {
            Ok(app) => self.search_in(&app, task, None, cancel),
            Err(error) => Ok(Some(Searched::failed(outcome_of(&error), error))),
        }
    }
}

impl Studio for Devices {
    fn capacity(&self) -> usize {
        self.farm.capacity()
    }

    fn expect(&self, apk: StoredFile, signing_key: String) {
        let Some(standby) = &self.standby else { return };
        standby.expect(move |farm, folder| {
            Ok(farm.prepare(&apk.local(&folder.join("app"))?, &SigningKey::from_pem(signing_key.as_bytes())?)?)
        });
    }

    fn record(&self, take: &Take<'_>, wishes: Receiver<Wish>, watcher: &dyn Watcher) -> Result<(), Unfinished> {
        let key = SigningKey::from_pem(take.signing_key.as_bytes()).map_err(FarmError::from);
        let app = key.and_then(|key| self.farm.prepare(take.apk, &key));
        let app = app.map_err(|error| Unfinished { reason: error.to_string(), partial: None })?;
        let (farm, person) = (self.farm.allowing(take.allowed_hosts), Person { wishes, watcher });
        let recorded =
            farm.record_live(&app, take.profile, &person, &RecordOptions::default(), take.out, &Cancel::default());
        let recorded = recorded.map_err(|error| match (error.to_string(), error) {
            (reason, RecordError::Diverged { partial, .. } | RecordError::Device { partial, .. }) => {
                Unfinished { reason, partial }
            }
            (reason, _) => Unfinished { reason, partial: None },
        })?;
        // The recording is whole, whatever comes of this.
        let reason = match farm.calibrate(&app, [take.out; 2], &recorded.known_secrets, &Cancel::default()) {
            Ok(Some(Calibration::Failed(why))) => format!("it does not replay on the device that made it: {why}"),
            Err(error) => format!("it could not be calibrated: {error}"),
            Ok(_) => return Ok(()),
        };
        Err(Unfinished { reason, partial: Some(take.out.to_owned()) })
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
