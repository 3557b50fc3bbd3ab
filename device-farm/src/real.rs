//! The farm's real devices, and the way of a replay from a virtual one to them.

use std::path::Path;

use retake_apk::ApkInfo;
use retake_device::{AppRequirements, Cancel, Device, DeviceChoice, DeviceError, Profile, RealFilter};
use retake_recording::Recording;
use retake_replay::{Cancelled, ReplayOptions};
use retake_report::{Outcome, ReplayReport};

use crate::adb_device::{AdbDevice, AttachedDevice, Lease};
use crate::{Farm, PreparedApp};

/// How often a replay is tried on real devices, which fail in ways that a second try may not meet.
const MAX_ATTEMPTS: usize = 3;

impl Farm {
    /// Gives the devices that adb lists now. The error says why it cannot be asked.
    pub fn attached(&self, cancel: &Cancel) -> Result<Vec<AttachedDevice>, String> {
        self.adb_pool.as_ref().ok_or("adb is off")?.list(cancel).map_err(|error| error.to_string())
    }

    /// From now on it uses only real devices that no other organization has used, and marks each as this one's.
    pub fn reserve_for(&self, organization: &str) {
        self.adb_pool.iter().for_each(|adb_pool| adb_pool.reserve_for(organization));
    }

    /// The virtual device of a choice, or else a real one that is attached. The error says why there is neither.
    pub fn resolve(&self, choice: &DeviceChoice, app: &PreparedApp, cancel: &Cancel) -> Result<Profile, String> {
        choice.profile.clone().map_or_else(|| self.resolve_real(choice, app, cancel), Ok)
    }

    fn resolve_real(&self, choice: &DeviceChoice, app: &PreparedApp, cancel: &Cancel) -> Result<Profile, String> {
        let filter = choice.real.as_ref().ok_or_else(|| choice.unserved(""))?;
        let (mut attached, needs) = (self.attached(cancel).unwrap_or_default(), requirements(&app.report.app));
        attached.sort_by_key(|it| it.trouble.is_some());
        let devices = || attached.iter().filter_map(|it| it.device.as_ref());
        if let Some(device) = devices().find(|device| device.serves(filter, &needs)) {
            return Ok(device.profile(&filter.options));
        }
        let silent = attached
            .iter()
            .filter(|it| it.device.is_none() && filter.serial.as_ref().is_none_or(|own| *own == it.serial));
        let silent = silent.filter_map(|it| Some(format!("{}: {}", it.serial, it.trouble.as_ref()?)));
        let whys: Vec<_> =
            filter.shortfall(devices(), &needs).into_iter().filter(|why| !why.is_empty()).chain(silent).collect();
        Err(choice.unserved(&whys.join("; ")))
    }

    /// Replays on the second choice. What its virtual device cannot run moves to a real one if the choice names both,
    /// and an error on a real one moves to another. The first is what a script's bare coordinates are meant for.
    pub fn replay_anywhere(
        &self,
        app: &PreparedApp,
        [first, choice]: [&DeviceChoice; 2],
        recording: &Recording,
        options: &ReplayOptions,
        out_dir: &Path,
        cancel: &Cancel,
    ) -> Result<ReplayReport, Cancelled> {
        let discard = |report: &mut ReplayReport| {
            report.paths_mut().for_each(|path| drop(std::fs::remove_file(out_dir.join(path))));
        };
        if choice.profile.is_some() {
            let mut report = self.replay_virtual(app, [first, choice], recording, options, out_dir, cancel)?;
            if report.outcome != Outcome::Unsupported || self.resolve_real(choice, app, cancel).is_err() {
                return Ok(report);
            }
            discard(&mut report);
        }
        let attempt = || self.replay_real(app, choice, recording, options, out_dir, cancel);
        let (mut report, mut failures) = (attempt()?, Vec::new());
        while report.outcome == Outcome::Error && report.ran_on.is_some() && failures.len() + 1 < MAX_ATTEMPTS {
            discard(&mut report);
            failures.push(format!("an earlier attempt ended in an error: {}", report.reason.unwrap_or_default()));
            report = attempt()?;
        }
        report.notices.extend(failures);
        Ok(report)
    }

    /// Replays on the virtual device of the second choice. The first is what a script's bare coordinates are meant for.
    pub fn replay_virtual(
        &self,
        app: &PreparedApp,
        [first, choice]: [&DeviceChoice; 2],
        recording: &Recording,
        options: &ReplayOptions,
        out_dir: &Path,
        cancel: &Cancel,
    ) -> Result<ReplayReport, Cancelled> {
        let Some(profile) = &choice.profile else {
            return self.replay_on(
                (&choice.name, Err(no_such_device("virtual"))),
                app,
                recording,
                options,
                out_dir,
                cancel,
            );
        };
        let profiles = [first.profile.as_ref().unwrap_or(profile), profile];
        let report = self.replay_from(app, profiles, recording, options, out_dir, cancel)?;
        let ran_on = (profile.name != choice.name).then(|| profile.name.clone());
        Ok(ReplayReport { device: choice.name.clone(), ran_on, ..report })
    }

    /// Makes one attempt, on whichever real device of the choice is free first.
    pub fn replay_real(
        &self,
        app: &PreparedApp,
        choice: &DeviceChoice,
        recording: &Recording,
        options: &ReplayOptions,
        out_dir: &Path,
        cancel: &Cancel,
    ) -> Result<ReplayReport, Cancelled> {
        let mut ran_on = None;
        let device = choice.real.as_ref().ok_or_else(|| no_such_device("real")).and_then(|filter| {
            let lease = self.lease(filter, app, cancel)?;
            ran_on = Some(lease.device.title());
            let profile = lease.device.profile(&filter.options);
            self.real_device(lease, app, profile)
        });
        let report = self.replay_on((&choice.name, device), app, recording, options, out_dir, cancel)?;
        Ok(ReplayReport { device: choice.name.clone(), ran_on, ..report })
    }

    pub(crate) fn lease(&self, filter: &RealFilter, app: &PreparedApp, cancel: &Cancel) -> Result<Lease, DeviceError> {
        self.adb_pool.as_ref().ok_or_else(|| no_such_device("real"))?.lease(
            filter,
            &requirements(&app.report.app),
            cancel,
        )
    }

    pub(crate) fn real_device(
        &self,
        lease: Lease,
        app: &PreparedApp,
        profile: Profile,
    ) -> Result<Box<dyn Device + Send>, DeviceError> {
        let mut device = AdbDevice::open(self.backend.settings.clone(), lease, profile)?;
        device.install(&app.apk)?;
        Ok(Box::new(device))
    }
}

fn no_such_device(kind: &str) -> DeviceError {
    DeviceError::Fault(format!("there is no such {kind} device here"))
}

/// Returns what a real device must have to run an app.
fn requirements(app: &ApkInfo) -> AppRequirements {
    AppRequirements {
        min_api: app.min_sdk,
        abis: app.native_libraries.keys().cloned().collect(),
        features: app.required_features.clone(),
        libraries: app.required_libraries.clone(),
    }
}
