//! Finds an app's own dex files.
//!
//! A rewritten APK keeps the app's own dex files, so a later release can undo any rewrite without understanding it.

use std::collections::HashSet;

use crate::part::Part;
use crate::zip::Entry;
use crate::{Error, Result};

/// Names the entries that hold the app's own dex files, one a line, in their first load order.
pub(crate) const INDEX: &str = "dev.retake/app-dex.txt";
/// Holds the dex files that were replaced.
pub(crate) const REPLACED: &str = "dev.retake/original/";
/// Holds dex files that Android did not load before, but would with ours filling the gap in their numbers.
pub(crate) const UNLOADED: &str = "dev.retake/unloaded/";
const LARGEST_INDEX: u64 = 1 << 20;

/// The app's own dex files, wherever an earlier rewrite left them.
pub(crate) fn app_dex(part: &Part) -> Result<Vec<&Entry>> {
    let lost = || {
        let detail = "this app was changed after Retake rewrote it: use the original APK";
        Error::bad_input("damaged_rewrite", detail)
    };
    let index = match part.archive.find(INDEX) {
        Some(index) if index.layout.size <= LARGEST_INDEX => part.archive.read(index)?,
        None if part.info.rewritten.is_none() => return Ok(part.loaded_dex()),
        _ => return Err(lost()),
    };
    let mut seen = HashSet::new();
    let names = str::from_utf8(&index).map_err(|_| lost())?.lines();
    names.map(|name| part.archive.find(name).filter(|_| seen.insert(name)).ok_or_else(lost)).collect()
}
