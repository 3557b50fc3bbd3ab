//! The version of the `.retake` format, the names of its entries, and the limits on their sizes.

/// The newest version of the format.
pub const FORMAT_VERSION: u32 = 3;

pub(crate) const HEADER: &str = "header.json";
pub(crate) const EVENTS: &str = "events.jsonl";
pub(crate) const JOURNAL: &str = "journal.jsonl";
pub(crate) const STREAMS: &str = "streams.bin";
pub(crate) const STATE: &str = "state.zip";

/// The most that the events or the journal may unpack to.
pub(crate) const MAX_ENTRY_BYTES: u64 = 256 << 20;
/// The largest screen or frame, each of which is read into memory whole. A device can send no more at once.
pub(crate) const MAX_BLOB_BYTES: u64 = 80 << 20;
/// The largest header or event, each of which is read into memory whole. A ten-minute gesture has under half of this.
pub(crate) const MAX_OBJECT_BYTES: u64 = 16 << 20;

/// The largest files that may be opened, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub recording_bytes: u64,
    pub unpacked_bytes: u64,
    /// The limit for a flow with its sub-flows, or any other script.
    pub script_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { recording_bytes: 2 << 30, unpacked_bytes: 8 << 30, script_bytes: 1 << 20 }
    }
}
