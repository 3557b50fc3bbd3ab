//! Reads the entries of a `.retake` zip, within limits and with their sizes and hashes checked.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::blob::BlobId;
use crate::error::{RecordingError, damaged};
use crate::format::{HEADER, JOURNAL, Limits, MAX_BLOB_BYTES, MAX_ENTRY_BYTES, STREAMS};
use crate::streams::{self, EventVisitor};

/// The open zip of a recording.
#[derive(Debug)]
pub(crate) struct Archive(Mutex<ZipArchive<BufReader<File>>>);

impl Archive {
    /// Opens the zip, if it is a recording and within the limits.
    pub(crate) fn open(path: &Path, limits: &Limits) -> Result<Self, RecordingError> {
        let mut file = BufReader::new(File::open(path)?);
        if file.get_ref().metadata()?.len() > limits.recording_bytes {
            return Err(RecordingError::TooLarge { what: "a recording", limit: limits.recording_bytes });
        }
        // The header is written first, so its name shows even in a file that has lost its directory.
        let is_ours = file.fill_buf()?.get(30..).is_some_and(|name| name.starts_with(HEADER.as_bytes()));
        let zip = match ZipArchive::new(file) {
            Ok(zip) if is_ours || zip.index_for_name(HEADER).is_some() => zip,
            Err(_) if is_ours => {
                return Err(RecordingError::Damaged("it is cut off, or its directory is lost".to_owned()));
            }
            _ => return Err(RecordingError::NotARecording),
        };
        if zip.decompressed_size().is_some_and(|size| size > limits.unpacked_bytes.into()) {
            return Err(RecordingError::TooLarge { what: "an unpacked recording", limit: limits.unpacked_bytes });
        }
        Ok(Self(Mutex::new(zip)))
    }

    pub(crate) fn blob(&self, id: BlobId) -> Result<Vec<u8>, RecordingError> {
        let content = self.entry(&id.path(), MAX_BLOB_BYTES)?;
        if BlobId::of(&content) == id { Ok(content) } else { Err(damaged(&id.path(), "its hash is wrong")) }
    }

    pub(crate) fn journal(&self) -> Result<Vec<u8>, RecordingError> {
        self.entry(JOURNAL, MAX_ENTRY_BYTES)
    }

    pub(crate) fn streams(&self, visit: EventVisitor) -> Result<(), RecordingError> {
        let mut zip = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_name(STREAMS).map_err(|error| damaged(STREAMS, error))?;
        let size = entry.size();
        streams::read_all(&mut BufReader::new(entry.take(size.saturating_add(1))), false, visit)
    }

    pub(crate) fn entry(&self, name: &str, limit: u64) -> Result<Vec<u8>, RecordingError> {
        let mut content = Vec::new();
        self.stream(name, limit, |entry| entry.read_to_end(&mut content).map_err(|error| damaged(name, error)))?;
        Ok(content)
    }

    /// Lets `read` take an entry piece by piece, and then checks the size and the checksum of all of it.
    pub(crate) fn stream<T>(
        &self,
        name: &str,
        limit: u64,
        read: impl FnOnce(&mut dyn BufRead) -> Result<T, RecordingError>,
    ) -> Result<T, RecordingError> {
        let mut zip = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_name(name).map_err(|error| match error {
            ZipError::FileNotFound => RecordingError::Damaged(format!("it lacks {name}")),
            error => damaged(name, error),
        })?;
        let size = entry.size();
        if size > limit {
            return Err(RecordingError::TooLarge { what: "one entry", limit });
        }
        let mut content = BufReader::new(entry.take(size + 1));
        let found = read(&mut content)?;
        io::copy(&mut content, &mut io::sink()).map_err(|error| damaged(name, error))?;
        if content.get_ref().limit() == 1 { Ok(found) } else { Err(damaged(name, "its size is wrong")) }
    }
}
