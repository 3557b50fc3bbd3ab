//! Why a command gave no result: a stable code, one line, and an exit code.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::process::ExitCode;

use retake_client::ClientError;
use retake_device_farm::FarmError;
use retake_recording::RecordingError;
use retake_report::Outcome;

const BAD_INPUT: u8 = 2;
/// The exit code for a result that cannot be known, after which CI may try again.
const UNKNOWN: u8 = 15;
pub const CANCELLED: u8 = 19;

/// How a command ends: with the exit code of its result, or with no result.
pub type Exit = Result<ExitCode, Failure>;

/// The end of a command that has no result.
#[derive(Debug)]
pub struct Failure {
    pub code: &'static str,
    pub detail: String,
    pub exit_code: u8,
}

impl Failure {
    pub fn bad_input(code: &'static str, detail: impl Display) -> Self {
        Self { code, detail: detail.to_string(), exit_code: BAD_INPUT }
    }

    pub fn with_outcome(outcome: Outcome, code: &'static str, detail: impl Display) -> Self {
        Self { code, detail: detail.to_string(), exit_code: outcome.exit_code() }
    }

    pub fn cancelled() -> Self {
        Self { code: "cancelled", detail: "cancelled".to_owned(), exit_code: CANCELLED }
    }

    /// Makes the failure for an output that the arguments should not have named.
    pub fn bad_output(path: &Path, why: impl Display) -> Self {
        Self::bad_input("unwritable_file", format!("cannot be written: {why}")).about(path)
    }

    /// Makes the failure for a write that failed.
    ///
    /// A wrong path is the arguments' fault. A full or failing disk is this machine's.
    pub fn unwritable(path: &Path, cause: io::Error) -> Self {
        use io::ErrorKind::{
            AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound, PermissionDenied,
            ReadOnlyFilesystem,
        };
        match cause.kind() {
            AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory | NotFound
            | PermissionDenied | ReadOnlyFilesystem => Self::bad_output(path, cause),
            _ => Self { exit_code: Outcome::Error.exit_code(), ..Self::bad_output(path, cause) },
        }
    }

    pub fn unsaved(path: &Path, error: RecordingError) -> Self {
        match error {
            RecordingError::Io(cause) => Self::unwritable(path, cause),
            error => Self::bad_output(path, error),
        }
    }

    /// Names the file that it concerns.
    pub fn about(self, path: &Path) -> Self {
        Self { detail: format!("{}: {}", path.display(), self.detail), ..self }
    }
}

impl From<FarmError> for Failure {
    fn from(error: FarmError) -> Self {
        match (error.is_cancelled(), error.is_bad_input()) {
            (true, _) => Self::cancelled(),
            (_, true) => Self::bad_input(error.code(), error),
            _ => Self::with_outcome(Outcome::Error, error.code(), error),
        }
    }
}

impl From<retake_apk::Error> for Failure {
    fn from(error: retake_apk::Error) -> Self {
        if error.is_bad_input() {
            Self::bad_input(error.code(), error)
        } else {
            Self::with_outcome(Outcome::Error, error.code(), error)
        }
    }
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        match error {
            // It ends the command, so nothing is lost by never freeing the code.
            ClientError::Refused(refusal) => Self::bad_input(refusal.code.leak(), refusal.detail),
            ClientError::Unreachable(_) => {
                Self { code: "server_unreachable", detail: error.to_string(), exit_code: UNKNOWN }
            }
            ClientError::Cancelled => Self::cancelled(),
            ClientError::Unwritable { path, cause } => Self::unwritable(&path, cause),
        }
    }
}

/// A failure that has no code of its own is ours, unless it holds one that has.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let known = error.downcast::<Self>().or_else(|error| error.downcast::<ClientError>().map(Self::from));
        known.unwrap_or_else(|error| Self::with_outcome(Outcome::Error, "failed", format!("{error:#}")))
    }
}

impl Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.detail)
    }
}

impl std::error::Error for Failure {}
