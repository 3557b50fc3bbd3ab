//! The bytes of a zip, which may be a part of a larger file.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::{BUFFER_BYTES, damaged};
use crate::{Error, Result};

trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

/// Bytes that can be read at any offset.
#[derive(Clone)]
pub(crate) struct Source {
    reader: Arc<Mutex<dyn ReadSeek>>,
    start: u64,
    length: u64,
}

impl Source {
    pub fn new(reader: impl Read + Seek + Send + 'static, length: u64) -> Self {
        Self { reader: Arc::new(Mutex::new(reader)), start: 0, length }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let failed = |error| Error::path("unreadable_file", "read", path, error);
        // Asked before opening, which would block on a named pipe.
        let metadata = path.metadata().map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::bad_input("not_an_apk", format_args!("{} is not a file", path.display())));
        }
        Ok(Self::new(File::open(path).map_err(failed)?, metadata.len()))
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// The caller bounds `length`.
    pub fn read_vec(&self, at: u64, length: usize) -> Result<Vec<u8>> {
        if at.saturating_add(length as u64) > self.length {
            return Err(damaged("it points past its own end"));
        }
        let mut bytes = vec![0; length];
        self.read_into(at, &mut bytes)?;
        Ok(bytes)
    }

    /// A part of this source. The caller has checked that it lies inside.
    pub fn window(&self, at: u64, length: u64) -> Self {
        Self { reader: Arc::clone(&self.reader), start: self.start + at, length }
    }

    /// Hands over every byte, a buffer at a time.
    pub fn stream(&self, mut output: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = vec![0; BUFFER_BYTES.min(self.length) as usize];
        for at in (0..self.length).step_by(BUFFER_BYTES as usize) {
            let piece = &mut buffer[..BUFFER_BYTES.min(self.length - at) as usize];
            self.read_into(at, piece)?;
            output(piece)?;
        }
        Ok(())
    }

    fn read_into(&self, at: u64, buffer: &mut [u8]) -> Result<()> {
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let read = reader.seek(SeekFrom::Start(self.start + at)).and_then(|_| reader.read_exact(buffer));
        read.map_err(|error| Error::io("read the app", error))
    }
}
