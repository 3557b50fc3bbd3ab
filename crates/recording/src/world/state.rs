//! An app's saved data: a zip with its own folder as `data/`, and a virtual device's keys as `keys/`.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use crate::text::quote;

#[derive(Clone, PartialEq, Eq)]
pub struct AppState(Arc<[u8]>);

#[derive(Debug, thiserror::Error)]
pub enum BadState {
    #[error("this is not an app's state, which `retake record --save-state` writes: {0}")]
    Unreadable(String),
    #[error("the state holds {}, which is not below data/ or keys/", quote(.0))]
    Stray(String),
    #[error("the state passes the limit of {} bytes", AppState::MAX_BYTES)]
    TooLarge,
}

impl AppState {
    /// Packed or unpacked.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// Reads all of it, so that damage shows before a device starts.
    pub fn new(zip: Vec<u8>) -> Result<Self, BadState> {
        let unreadable = |error: &dyn fmt::Display| BadState::Unreadable(error.to_string());
        let mut room =
            Self::MAX_BYTES.checked_sub(zip.len() as u64).map(|_| Self::MAX_BYTES).ok_or(BadState::TooLarge)?;
        let mut archive = zip::ZipArchive::new(Cursor::new(&zip)).map_err(|error| unreadable(&error))?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| unreadable(&error))?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            if !(is_plain_path(name.trim_end_matches('/')) && (name.starts_with("data/") || name.starts_with("keys/")))
            {
                return Err(BadState::Stray(name));
            }
            let size = io::copy(&mut entry.take(room + 1), &mut io::sink()).map_err(|error| unreadable(&error))?;
            room = room.checked_sub(size).ok_or(BadState::TooLarge)?;
        }
        Ok(Self(zip.into()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for AppState {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a state of {} bytes", self.0.len())
    }
}

/// Relative, and never leading upwards.
pub(super) fn is_plain_path(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', '\0']))
}
