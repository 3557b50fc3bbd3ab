//! What a caller can choose about a replay, and the checks of that which need no device.

use retake_recording::state::AppState;
use retake_recording::streams::{Ignored, ScheduleMode, StreamName};
use retake_recording::{Action, AppIdentity, Recording, Secrets, UserPattern, quote};
use serde::{Deserialize, Serialize};

/// How a recording is to be replayed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReplayOptions {
    /// Pass only if the recorded crash recurs.
    pub expect_crash: bool,
    pub pace: Pace,
    /// Any difference from a recorded screen fails the replay.
    pub strict: bool,
    pub secrets: Secrets,
    /// The user's patterns, which are tried before the built-in ones.
    pub patterns: Vec<UserPattern>,
    /// The streams whose real sources answer.
    pub live: Vec<StreamName>,
    pub schedule: ScheduleMode,
    pub ignore: Vec<Ignored>,
    /// The build that is replayed, if that is known.
    pub build: Option<AppIdentity>,
    /// Whether the app may reach a server.
    pub has_network: bool,
    /// The hooks that could not attach to this build, in words.
    pub gaps: Vec<String>,
}

/// Whether a replay keeps the recording's pauses between steps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    #[default]
    Recorded,
    /// No idle time between steps. Gestures and quick sequences keep their timing.
    Fast,
}

/// What is wrong with a request, as far as can be told without a device.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("it is for the app {}, but the APK is {}", quote(.recorded), quote(.given))]
    WrongApp { recorded: String, given: String },
    #[error("it needs the secret {}; give it with --secret {}=VALUE", quote(.0), quote(.0).trim_matches('"'))]
    MissingSecret(String),
    #[error("{at}: {name} has no value; give it with --env {name}=VALUE or --secret {name}=VALUE")]
    MissingVariable { name: String, at: String },
    #[error("it did not end in a crash, so there is none to expect")]
    NoCrashRecorded,
    #[error("it has no steps")]
    Empty,
    #[error("{0}")]
    BadState(String),
}

impl InputError {
    /// The stable name of this error in JSON.
    pub fn code(&self) -> &'static str {
        match self {
            Self::WrongApp { .. } => "wrong_app",
            Self::MissingSecret(_) | Self::MissingVariable { .. } => "missing_secret",
            Self::NoCrashRecorded => "no_recorded_crash",
            Self::BadState(_) => "bad_state",
            Self::Empty => "empty_recording",
        }
    }
}

impl ReplayOptions {
    /// Whether the recorded build is replayed. A build that is not known is taken for that one.
    pub(crate) fn is_of_recorded_build(&self, recording: &Recording) -> bool {
        self.build.as_ref().is_none_or(|build| build.sha256 == recording.header.app.sha256)
    }

    /// Whether `recording` can be replayed with these options on the app `package`. Ask before starting a device.
    pub fn check(&self, recording: &Recording, package: &str) -> Result<(), InputError> {
        check_app(&recording.header.app.package, package)?;
        if let Some(name) = recording.header.secrets.iter().find(|name| !self.secrets.contains(name)) {
            let placeholder = Secrets::placeholder(name);
            let first_use = recording.steps.iter().find_map(|step| match &step.action {
                Action::Command(command) if format!("{:?}", command.op).contains(&placeholder) => Some(&command.source),
                _ => None,
            });
            return Err(match first_use {
                Some(at) => InputError::MissingVariable { name: name.escape_debug().to_string(), at: at.to_string() },
                None => InputError::MissingSecret(name.clone()),
            });
        }
        recording.state().map(|state| check_state(state, &self.secrets)).transpose()?;
        match &recording.crash {
            _ if recording.steps.is_empty() => Err(InputError::Empty),
            None if self.expect_crash => Err(InputError::NoCrashRecorded),
            _ => Ok(()),
        }
    }
}

/// Whether the secrets that a state holds are given, and fit.
pub fn check_state(state: &AppState, secrets: &Secrets) -> Result<(), InputError> {
    let known = state.with_known(secrets);
    match state.secrets().find(|name| !known.contains(name)) {
        Some(name) => Err(InputError::MissingSecret(name.to_owned())),
        None => state.revealed(secrets).map(drop).map_err(|error| InputError::BadState(error.to_string())),
    }
}

/// Whether a recording or a flow of one app can be played on the other.
pub fn check_app(recorded: &str, given: &str) -> Result<(), InputError> {
    if recorded.is_empty() || recorded == given {
        return Ok(());
    }
    Err(InputError::WrongApp { recorded: recorded.to_owned(), given: given.to_owned() })
}
