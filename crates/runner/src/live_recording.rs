//! Records a person who drives one of this machine's devices from the portal.

use std::sync::mpsc::Receiver;

use retake_api::{RecordingDevices, RecordingFailure, RecordingTask};
use retake_apk::SigningKey;
use retake_device::Cancel;
use retake_device_farm::FarmError;
use retake_live::{LiveCommand, LiveView};
use retake_record::{LiveUser, RecordError, RecordOptions};
use retake_replay::Calibration;
use retake_store::StoredFile;

use crate::runner::Runner;

impl RecordingDevices for Runner {
    fn capacity(&self) -> usize {
        self.farm.capacity()
    }

    fn expect(&self, apk: StoredFile, signing_key: String) {
        let Some(prewarmer) = &self.prewarmer else { return };
        prewarmer.expect(move |farm, folder| {
            Ok(farm.prepare(&apk.local(&folder.join("app"))?, &SigningKey::from_pem(signing_key.as_bytes())?)?)
        });
    }

    fn record(
        &self,
        task: &RecordingTask<'_>,
        commands: Receiver<LiveCommand>,
        watcher: &dyn LiveView,
    ) -> Result<(), RecordingFailure> {
        let key = SigningKey::from_pem(task.signing_key.as_bytes()).map_err(FarmError::from);
        let app = key.and_then(|key| self.farm.prepare(task.apk, &key));
        let app = app.map_err(|error| RecordingFailure { reason: error.to_string(), partial: None })?;
        let (farm, person) = (self.farm.allowing(task.allowed_hosts), LiveUser { commands, watcher });
        let recorded =
            farm.record_live(&app, task.profile, &person, &RecordOptions::default(), task.out, &Cancel::default());
        let recorded = recorded.map_err(|error| match (error.to_string(), error) {
            (reason, RecordError::Diverged { partial, .. } | RecordError::Device { partial, .. }) => {
                RecordingFailure { reason, partial }
            }
            (reason, _) => RecordingFailure { reason, partial: None },
        })?;
        // The recording is whole, whatever comes of this.
        let reason = match farm.calibrate(&app, [task.out; 2], &recorded.known_secrets, &Cancel::default()) {
            Ok(Some(Calibration::Failed(why))) => format!("it does not replay on the device that made it: {why}"),
            Err(error) => format!("it could not be calibrated: {error}"),
            Ok(_) => return Ok(()),
        };
        Err(RecordingFailure { reason, partial: Some(task.out.to_owned()) })
    }
}
