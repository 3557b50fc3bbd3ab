//! Replays a recording: for a report, for a search, or as a control.

mod control;
mod flip;
mod reporter;
mod revision;
mod run;
mod stepper;
mod summary;

use std::path::Path;

use retake_device::{Device, DeviceError, Probed};
use retake_privacy::Redactor;
use retake_recording::world::{AppState, Flip};
use retake_recording::{Recording, Secrets};
use retake_report::{Outcome, ReplayReport};

use crate::options::ReplayOptions;
pub use control::{Calibration, Control, Controls, Unsettled, calibrate, control};
pub use flip::{Checkpoint, FlipState};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// The verdict on a replay that a device ended with this error.
pub fn outcome_of(error: &DeviceError) -> Outcome {
    match error {
        DeviceError::Crashed(_) => Outcome::Crashed,
        DeviceError::Exited(_) | DeviceError::Refused(_) => Outcome::Diverged,
        DeviceError::Unsupported(_) | DeviceError::OverLimit(_) => Outcome::Unsupported,
        DeviceError::Cancelled | DeviceError::Fault(_) => Outcome::Error,
    }
}

/// Replays `recording`, and judges it with no controls. Frames, trees, the log and the trace go in `out_dir`.
pub fn replay(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    out_dir: &Path,
) -> Result<ReplayReport, Cancelled> {
    Ok(run::run(device, recording, options, Purpose::Report { has_controls: false }, out_dir)?.0.report())
}

/// The same, but leaves it to the caller to run the controls that the verdict needs.
pub fn replay_unsettled(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    out_dir: &Path,
) -> Result<Unsettled, Cancelled> {
    Ok(run::run(device, recording, options, Purpose::Report { has_controls: true }, out_dir)?.0)
}

/// Why a recording is replayed.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Report {
        has_controls: bool,
    },
    /// To see whether each step has its effect.
    Verdict,
    /// The agent names the points of the schedule, and the app has time to finish its work.
    Trace,
    Flip(&'a Flip),
    Control(Control),
}

/// A replay that kept no files.
pub struct Observed {
    pub report: ReplayReport,
    pub probed: Vec<Probed>,
    pub flip: FlipState,
    /// After a flip's dwell and at its end, as far as it came.
    pub checkpoints: Vec<Checkpoint>,
    /// Those that it was given, and those that it typed in password fields.
    secrets: Secrets,
}

/// What a search takes from a replay besides its report.
#[derive(Default)]
struct Probing {
    probed: Vec<Probed>,
    flip: FlipState,
    checkpoints: Vec<Checkpoint>,
}

impl From<ReplayReport> for Observed {
    fn from(report: ReplayReport) -> Self {
        let (probed, flip, checkpoints, secrets) = Default::default();
        Self { report, probed, flip, checkpoints, secrets }
    }
}

pub fn observe(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    purpose: Purpose,
) -> Result<Observed, Cancelled> {
    let (unsettled, Probing { probed, flip, checkpoints }) = traced(device, recording, options, purpose)?;
    let secrets = unsettled.judged.as_ref().map(|judged| judged.redactor.secrets().clone()).unwrap_or_default();
    Ok(Observed { report: unsettled.report(), probed, flip, checkpoints, secrets })
}

/// Replays in a folder that is not kept.
fn traced(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    purpose: Purpose,
) -> Result<(Unsettled, Probing), Cancelled> {
    match tempfile::tempdir() {
        Ok(folder) => run::run(device, recording, options, purpose, folder.path()),
        Err(cause) => Ok(not_started(&device.profile().name, recording, Outcome::Error, cause.to_string())),
    }
}

fn not_started(device: &str, recording: &Recording, outcome: Outcome, reason: String) -> (Unsettled, Probing) {
    let report = ReplayReport::not_started(device, &recording.name, outcome, reason);
    (Unsettled { report, judged: None }, Probing::default())
}

/// The app's data after a replay of `recording`, or the report of that replay if it did not pass.
pub fn state_after(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
) -> Result<Result<AppState, ReplayReport>, DeviceError> {
    let Observed { report, secrets, .. } =
        observe(device, recording, options, Purpose::Verdict).map_err(|Cancelled| DeviceError::Cancelled)?;
    if report.outcome != Outcome::Passed {
        return Ok(Err(report));
    }
    let state = device.save_state()?.redacted(&Redactor::new(secrets));
    state.map(Ok).map_err(|error| DeviceError::Fault(error.to_string()))
}
