//! A file that gives only its first error.

use std::io::{self, Seek, SeekFrom, Write};

/// A writer that discards everything after its first error. A zip writer that is dropped tries to finish its file, and
/// would print a second error on standard error.
pub(super) struct Fused<W> {
    /// The file, until it fails.
    file: Option<W>,
    position: u64,
    length: u64,
}

impl<W> Fused<W> {
    pub fn new(empty_file: W) -> Self {
        Self { file: Some(empty_file), position: 0, length: 0 }
    }

    fn attempt(&mut self, act: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), act).inspect_err(|_| self.file = None)
    }
}

impl<W: Write> Write for Fused<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes))?;
        self.position += bytes.len() as u64;
        self.length = self.length.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush)
    }
}

impl<W: Seek> Seek for Fused<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.attempt(|file| file.seek(to).map(drop))?;
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(by) => self.position.saturating_add_signed(by),
            SeekFrom::End(by) => self.length.saturating_add_signed(by),
        };
        Ok(self.position)
    }
}
