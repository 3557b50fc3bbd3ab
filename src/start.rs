//! The data that an app begins with, where that is not a clean install.

use std::path::PathBuf;

use retake_device::{Cancel, DeviceError, Profile};
use retake_device_farm::{Farm, PreparedApp};
use retake_recording::state::AppState;
use retake_recording::{Recording, Secrets};
use retake_replay::{ReplayOptions, check_state, outcome_of};
use retake_script::Env;

use crate::failure::Failure;
use crate::inputs;

#[derive(clap::Args)]
pub struct StartArgs {
    /// Begin with the app's data that `retake record --save-state` wrote
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Begin with the data that this recording or flow leaves, such as a login's
    #[arg(long, value_name = "RECORDING")]
    prefix: Option<PathBuf>,
}

/// Where an app's data comes from: its recording, a saved state, or the replay of a prefix.
pub enum Start {
    AsRecorded,
    Saved(AppState),
    After(Box<Recording>, ReplayOptions),
}

impl StartArgs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.state.iter().chain(&self.prefix)
    }

    pub fn read(&self, package: &str, env: &Env, secrets: &Secrets) -> Result<Start, Failure> {
        let read = |path: &PathBuf| {
            let zip = inputs::read_at_most(path, AppState::MAX_BYTES)
                .map_err(|error| Failure::bad_input("unreadable_file", error));
            zip.and_then(|zip| AppState::new(zip).map_err(|error| Failure::bad_input("bad_state", error)))
                .map_err(|failure| failure.about(path))
        };
        let state = self.state.as_ref().map(read).transpose()?;
        state
            .iter()
            .try_for_each(|state| check_state(state, secrets))
            .map_err(|error| Failure::bad_input(error.code(), error))?;
        let Some(path) = &self.prefix else { return Ok(state.map_or(Start::AsRecorded, Start::Saved)) };
        let (mut prefix, options) =
            (inputs::recording(path, env)?, ReplayOptions { secrets: secrets.clone(), ..ReplayOptions::default() });
        options.check(&prefix, package).map_err(|error| Failure::bad_input(error.code(), error).about(path))?;
        state.into_iter().for_each(|state| prefix.start_from(state));
        Ok(Start::After(Box::new(prefix), options))
    }
}

impl Start {
    /// Returns the data, if it is known without a device.
    pub fn saved(&self) -> Option<AppState> {
        if let Self::Saved(state) = self { Some(state.clone()) } else { None }
    }

    /// Returns the data, for which it replays the prefix if there is one.
    pub fn reach(
        &self,
        farm: &Farm,
        app: &PreparedApp,
        profile: &Profile,
        cancel: &Cancel,
    ) -> Result<Option<AppState>, Failure> {
        let Self::After(prefix, options) = self else { return Ok(self.saved()) };
        let (outcome, reason) = match farm.state_after(app, profile, prefix, options, cancel) {
            Ok(Ok(state)) => return Ok(Some(state)),
            Ok(Err(report)) => (report.outcome, report.reason.unwrap_or_default()),
            Err(DeviceError::Cancelled) => return Err(Failure::cancelled()),
            Err(error) => (outcome_of(&error), error.to_string()),
        };
        Err(Failure::with_outcome(
            outcome,
            outcome.name(),
            format!("the prefix {} did not pass: {reason}", prefix.name),
        ))
    }
}
