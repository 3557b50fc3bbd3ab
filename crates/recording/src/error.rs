//! Why a recording cannot be read or written.

use std::io;

use serde::de::DeserializeOwned;

use crate::format::FORMAT_VERSION;
use crate::text::quote;

/// The reason why a recording cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("this is not a Retake recording")]
    NotARecording,
    #[error("the recording is damaged: {0}")]
    Damaged(String),
    #[error("the recording is in format version {0}, and this Retake reads up to {FORMAT_VERSION}; update Retake")]
    Newer(u64),
    #[error("the recording passes the limit of {limit} bytes for {what}")]
    TooLarge { what: &'static str, limit: u64 },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl RecordingError {
    /// Returns the stable code by which the REST API names this error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotARecording => "not_a_recording",
            Self::Damaged(_) => "damaged_recording",
            Self::Newer(_) => "newer_recording",
            Self::TooLarge { .. } => "recording_too_large",
            Self::Io(_) => "unreadable_file",
        }
    }
}

pub(crate) fn damaged(place: &str, why: impl ToString) -> RecordingError {
    RecordingError::Damaged(format!("{place}: {}", quote(&why.to_string()).trim_matches('"')))
}

/// Parses JSON, and reports a mistake in it as damage at `place`.
pub(crate) fn parse_json<T: DeserializeOwned>(place: &str, json: &[u8]) -> Result<T, RecordingError> {
    serde_json::from_slice(json).map_err(|error| damaged(place, error))
}
