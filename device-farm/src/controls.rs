//! Control replays: those that calibrate a recording, and those that a verdict on another device needs.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use retake_device::{Cancel, Device, DeviceError, Profile};
use retake_network::NetworkPolicy;
use retake_recording::{Recording, RecordingError, Secrets};
use retake_replay::{Calibration, Cancelled, Control, ReplayOptions, Verdict};

use crate::{Farm, PreparedApp, cache};

/// The device that runs the controls of a recording whose own device is a real one.
const FALLBACK_PROFILE: &str = "pixel-8";

impl Farm {
    /// Calibrates the recording in `file`, which was made with `app`, and saves it again. `None` if it is of a real
    /// device.
    pub fn calibrate(
        &self,
        app: &PreparedApp,
        [file, out_file]: [&Path; 2],
        secrets: &Secrets,
        cancel: &Cancel,
    ) -> Result<Option<Calibration>, RecordingError> {
        let mut recording = Recording::open(file)?;
        let Some(profile) = own_profile(&recording).filter(|_| recording.header.flip.is_none()) else {
            return Ok(None);
        };
        let options = self.options_for(app, &ReplayOptions { secrets: secrets.clone(), ..ReplayOptions::default() });
        let calibration =
            retake_replay::calibrate(&mut recording, &options, &|| self.offline_device(app, &profile, cancel));
        let calibration =
            calibration.unwrap_or_else(|Cancelled| Calibration::Failed("the check was cancelled".to_owned()));
        if let Calibration::Done { .. } = calibration {
            recording.save(out_file)?;
        }
        Ok(Some(calibration))
    }

    /// Gives the verdict of a control, which is run unless it is cached. The inner error says why there is none.
    pub fn control(
        &self,
        app: &PreparedApp,
        recording: &Recording,
        options: &ReplayOptions,
        control: Control,
        cancel: &Cancel,
    ) -> Result<Result<Arc<Verdict>, String>, Cancelled> {
        let inputs = serde_json::to_vec(&(&recording.header, &recording.steps, options)).expect("they are plain data");
        let slot = self.controls.slot(cache::key(&[app.key().as_bytes(), &inputs, &[control as u8]]));
        let known = &mut *slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(verdict) = known {
            return Ok(Ok(Arc::clone(verdict)));
        }
        let profile = own_profile(recording).unwrap_or_else(|| FALLBACK_PROFILE.parse().expect("it is a profile"));
        let verdict = match self.offline_device(app, &profile, cancel) {
            Ok(mut device) => retake_replay::control(device.as_mut(), recording, options, control)?,
            Err(DeviceError::Cancelled) => return Err(Cancelled),
            Err(error) => Err(error.to_string()),
        };
        let verdict = verdict.map(Arc::new);
        // A fault of the device may not recur.
        *known = verdict.clone().ok().filter(|verdict| !verdict.is_unfinished());
        Ok(verdict)
    }

    /// Gives a device with no network, since a control must not do anything to a server a second time.
    fn offline_device(
        &self,
        app: &PreparedApp,
        profile: &Profile,
        cancel: &Cancel,
    ) -> Result<Box<dyn Device + Send>, DeviceError> {
        let mut device =
            self.allowing(&[]).keeping_warm().virtual_device(profile.clone(), NetworkPolicy::default(), cancel)?;
        device.install(&app.apk)?;
        Ok(Box::new(device))
    }
}

/// Gives the virtual device that made a recording. A recording may come from anyone, and must not name a phone or slow
/// a control to the wall clock.
fn own_profile(recording: &Recording) -> Option<Profile> {
    let profile: Profile = recording.header.device.as_ref()?.name.parse().ok()?;
    let is_simulated = recording.header.clock.is_some_and(|clock| clock.simulated);
    (is_simulated && profile.serial.is_none() && !profile.wall_clock).then_some(profile)
}
