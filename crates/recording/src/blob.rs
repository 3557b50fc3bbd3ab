//! Blobs: the screens and frames of a recording, each stored once under its hash.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{RecordingError, parse_json};
use crate::screen::Screen;

/// The SHA-256 of a screen or a frame, which is also its name in a recording.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct BlobId([u8; 32]);

impl BlobId {
    pub fn of(content: &[u8]) -> Self {
        Self(Sha256::digest(content).into())
    }

    /// Where it lies in a recording or a draft.
    pub(crate) fn path(self) -> String {
        format!("blobs/{self}")
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for BlobId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl From<BlobId> for String {
    fn from(id: BlobId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for BlobId {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(text, &mut bytes).map(|()| Self(bytes))
    }
}

/// Reads a blob that holds a screen, and validates that screen.
pub(crate) fn parse_screen(json: &[u8]) -> Result<Screen, RecordingError> {
    let screen: Screen = parse_json("a screen", json)?;
    screen.validate().map_err(|error| RecordingError::Damaged(error.to_string()))?;
    Ok(screen)
}
