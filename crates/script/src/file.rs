//! Reads a script's file without trusting its size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads the whole file, or enough of it to see that it passes the limit.
pub(crate) fn read_start(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(limit.saturating_add(1)).read_to_end(&mut start)?;
    Ok(start)
}
