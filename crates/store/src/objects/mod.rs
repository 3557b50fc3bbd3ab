//! Bytes under keys of our own making. An object is written whole or not at all, and never changes.

mod bucket;
mod disk;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use bucket::S3Settings;

use crate::{Result, Settings, Store};

/// A place that keeps bytes by key.
pub trait Objects: Send + Sync {
    fn put(&self, key: &str, file: &Path) -> io::Result<()>;

    /// Reads exactly the bytes of `range`, which must not be empty.
    fn read(&self, key: &str, range: Range<u64>) -> io::Result<Vec<u8>>;

    /// Returns a file that holds the object and must not be changed: `spare`, if a copy had to be made.
    fn local(&self, key: &str, size: u64, spare: &Path) -> io::Result<PathBuf>;

    /// Deletes an object. Deleting what is not there succeeds.
    fn delete(&self, key: &str) -> io::Result<()>;

    fn check(&self) -> io::Result<()>;

    /// The smallest read whose own cost is slight beside that of its bytes.
    fn piece_bytes(&self) -> u64;
}

impl Store {
    /// How much of a stored file to read at once while sending it. Each slow client holds that much memory.
    pub fn piece_bytes(&self) -> u64 {
        self.0.objects.piece_bytes()
    }
}

pub fn open(settings: &Settings) -> Result<Box<dyn Objects>> {
    Ok(match &settings.s3 {
        Some(s3) => Box::new(bucket::Bucket::open(s3)?),
        None => Box::new(disk::Disk::open(settings.data.join("objects"))?),
    })
}
