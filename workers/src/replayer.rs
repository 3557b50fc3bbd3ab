//! What the workers need of a machine that has devices.

use std::path::Path;

use retake_device::Cancel;
use retake_report::ReplayReport;
use retake_report::search::{SearchProgress, SearchResult};
use retake_store::{RunOptions, SearchKind, SearchOptions};

/// Runs replays and searches on devices.
pub trait Replayer: Send + Sync {
    /// Returns how many replays it can do at once.
    fn capacity(&self) -> usize;

    /// Runs one replay. Returns `None` if it stopped for `cancel`. An error is a fault of ours, never of the app.
    fn replay(&self, app: &Upload<'_>, task: &Task<'_>, cancel: &Cancel) -> anyhow::Result<Option<ReplayReport>>;

    /// Runs one part of a search, as [`Self::replay`] does, except that a cancelled one returns what it has found.
    fn search(&self, app: &Upload<'_>, task: &SearchTask<'_>, cancel: &Cancel) -> anyhow::Result<Option<SearchResult>>;
}

/// An app as it was uploaded.
pub struct Upload<'a> {
    pub apk: &'a Path,
    /// The organization's key, as PEM text.
    pub signing_key: &'a str,
}

/// One recording to replay on one device.
pub struct Task<'a> {
    pub recording: &'a Path,
    pub recording_name: &'a str,
    /// A profile, a serial or a filter, with its options.
    pub device: &'a str,
    /// The run's first device, which a script's bare coordinates are taken to be meant for.
    pub first_device: &'a str,
    pub options: &'a RunOptions,
    /// An empty folder, which the report's paths must be relative to.
    pub out: &'a Path,
}

/// The part of a search that one device does.
pub struct SearchTask<'a> {
    pub kind: SearchKind,
    pub recording: Option<&'a Path>,
    pub device: &'a str,
    pub options: &'a SearchOptions,
    /// An empty folder, which the report's paths must be relative to.
    pub out: &'a Path,
    pub progress: &'a (dyn Fn(SearchProgress) + Sync),
}
