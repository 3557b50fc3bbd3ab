//! The errors that end a session or a replay.

use std::io;

use retake_device::DeviceError;
use retake_recording::RecordingError;
use retake_report::Outcome;

use crate::divergence::Divergence;

/// Why a session cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    /// The app does not allow what was asked of it. The device is still usable.
    #[error(transparent)]
    Diverged(#[from] Divergence),
    /// The app crashed, or the device failed.
    #[error(transparent)]
    Device(DeviceError),
}

/// The result of anything that is done in a session.
pub type SessionResult<T> = Result<T, SessionError>;

impl From<DeviceError> for SessionError {
    fn from(error: DeviceError) -> Self {
        match error {
            DeviceError::Refused(why) => Self::Diverged(Divergence::Refused(why)),
            error => Self::Device(error),
        }
    }
}

impl From<io::Error> for SessionError {
    fn from(error: io::Error) -> Self {
        Self::Device(DeviceError::Fault(format!("cannot write a file: {error}")))
    }
}

impl From<RecordingError> for SessionError {
    fn from(error: RecordingError) -> Self {
        Self::Device(DeviceError::Fault(error.to_string()))
    }
}

/// The error of a replay that was cancelled, and so has no report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Gives the outcome of a replay that a device ended with this error.
pub fn outcome_of(error: &DeviceError) -> Outcome {
    match error {
        DeviceError::Crashed(_) => Outcome::Crashed,
        DeviceError::Exited(_) | DeviceError::Refused(_) => Outcome::Diverged,
        DeviceError::Unsupported(_) | DeviceError::OverLimit(_) => Outcome::Unsupported,
        DeviceError::Cancelled | DeviceError::Fault(_) => Outcome::Error,
    }
}
