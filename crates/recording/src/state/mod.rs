//! An app's saved data: a zip with its own folder as `data/`, and a virtual device's keys as `keys/`.

mod wal;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Cursor, Read, Write};
use std::sync::Arc;

use retake_privacy::{Redactor, Secrets, quote};
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const REDACTIONS: &str = "redactions.json";

/// A saved state. Where the app had stored a secret, it has the placeholder.
#[derive(Clone, PartialEq, Eq)]
pub struct AppState {
    zip: Arc<[u8]>,
    redactions: Redactions,
    /// The secrets that it was redacted with in this process, which a run that starts from it need not be given.
    known: Secrets,
}

/// The list of what redacting has changed in a state's files.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Redactions {
    secrets: BTreeSet<String>,
    /// The changed files. One that is no text has its size, which it must have again for the app to read it.
    files: BTreeMap<String, Option<usize>>,
}

/// The reason why saved data cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum BadState {
    #[error("this is not an app's state, which `retake record --save-state` writes: {0}")]
    Unreadable(String),
    #[error("the state holds {}, which is not below data/ or keys/", quote(.0))]
    Stray(String),
    #[error("the state passes the limit of {} bytes", AppState::MAX_BYTES)]
    TooLarge,
    #[error("the state was saved with other values of its secrets, which {} holds", quote(.0))]
    OtherSecret(String),
}

fn unreadable(error: impl fmt::Display) -> BadState {
    BadState::Unreadable(error.to_string())
}

impl AppState {
    /// The most that a state may have, packed or unpacked.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// Reads all of it, so that damage shows before a device starts.
    pub fn new(zip: Vec<u8>) -> Result<Self, BadState> {
        let mut room =
            Self::MAX_BYTES.checked_sub(zip.len() as u64).map(|_| Self::MAX_BYTES).ok_or(BadState::TooLarge)?;
        let mut archive = ZipArchive::new(Cursor::new(&zip)).map_err(unreadable)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(unreadable)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let is_own = name.starts_with("data/") || name.starts_with("keys/") || name == REDACTIONS;
            if !(is_plain_path(name.trim_end_matches('/')) && is_own) {
                return Err(BadState::Stray(name));
            }
            let size = io::copy(&mut entry.take(room + 1), &mut io::sink()).map_err(unreadable)?;
            room = room.checked_sub(size).ok_or(BadState::TooLarge)?;
        }
        let redactions =
            archive.by_name(REDACTIONS).ok().map(serde_json::from_reader).transpose().map_err(unreadable)?;
        Ok(Self { zip: zip.into(), redactions: redactions.unwrap_or_default(), known: Secrets::default() })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.zip
    }

    /// The names of the secrets that it holds.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.redactions.secrets.iter().map(String::as_str)
    }

    /// Returns those of its secrets whose values this process knows.
    pub fn known_secrets(&self) -> &Secrets {
        &self.known
    }

    /// Returns the given secrets, and its own that are known and not among them.
    pub fn with_known(&self, given: &Secrets) -> Secrets {
        self.known.iter().chain(given.iter()).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    /// Shows the redactor the app's files.
    pub fn teach(&self, redactor: &mut Redactor) -> Result<(), BadState> {
        let files = self.files()?;
        files
            .iter()
            .filter(|(name, _)| name.starts_with("data/"))
            .for_each(|(_, content)| redactor.learn_file(content));
        Ok(())
    }

    /// Returns a copy with placeholders and stand-ins for all that the redactor knows.
    pub fn redacted(&self, redactor: &Redactor) -> Result<Self, BadState> {
        let (mut files, mut redactions) = (self.files()?, self.redactions.clone());
        for (name, content) in files.iter_mut().filter(|(name, _)| name.starts_with("data/")) {
            // Only a file that has not been changed yet is sure to have its frames in their places.
            let mut cleared = content.clone();
            (!redactions.files.contains_key(name)).then(|| wal::clear_checksums(&mut cleared));
            let redacted = redactor.data(&cleared);
            if redacted != cleared {
                let held = Secrets::named_in(&redacted).into_iter().filter(|name| redactor.secrets().contains(name));
                redactions.secrets.extend(held);
                redactions
                    .files
                    .entry(name.clone())
                    .or_insert(str::from_utf8(content).is_err().then_some(content.len()));
                *content = redacted;
            }
        }
        if redactions.files.is_empty() {
            return Ok(self.clone());
        }
        // SQLite makes its index of a log anew, and the old one has the log's checksum.
        for database in redactions.files.keys().filter_map(|name| name.strip_suffix("-wal")) {
            files.remove(&format!("{database}-shm"));
        }
        files.insert(REDACTIONS.to_owned(), serde_json::to_vec(&redactions).map_err(unreadable)?);
        let known = redactor.secrets().iter().filter(|(name, _)| redactions.secrets.contains(*name));
        let known = known.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Ok(Self { zip: zip(&files)?.into(), redactions, known })
    }

    /// The zip that a device restores, which has the secrets' values again.
    pub fn revealed(&self, secrets: &Secrets) -> Result<Arc<[u8]>, BadState> {
        if self.redactions.files.is_empty() {
            return Ok(Arc::clone(&self.zip));
        }
        let mut files = self.files()?;
        for (name, content) in &mut files {
            let Some(size) = self.redactions.files.get(name) else { continue };
            *content = self.with_known(secrets).reveal_data(content);
            if size.is_some_and(|size| size != content.len()) {
                return Err(BadState::OtherSecret(name.clone()));
            }
            wal::write_checksums(content);
        }
        Ok(zip(&files)?.into())
    }

    fn files(&self) -> Result<BTreeMap<String, Vec<u8>>, BadState> {
        let mut archive = ZipArchive::new(Cursor::new(&self.zip)).map_err(unreadable)?;
        let indexes = 0..archive.len();
        let read = |index| {
            let (mut entry, mut content) = (archive.by_index(index).map_err(unreadable)?, Vec::new());
            entry.read_to_end(&mut content).map_err(unreadable)?;
            Ok((String::from_utf8_lossy(entry.name_raw()).into_owned(), content))
        };
        indexes.map(read).collect()
    }
}

fn zip(files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, BadState> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default()).map_err(unreadable)?;
        zip.write_all(content).map_err(unreadable)?;
    }
    Ok(zip.finish().map_err(unreadable)?.into_inner())
}

impl fmt::Debug for AppState {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a state of {} bytes", self.zip.len())
    }
}

/// Returns whether a path is relative, and never leads upwards.
pub(crate) fn is_plain_path(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', '\0']))
}
