//! The interface of a cache for work on dex files.

/// Remembers work on dex files, so that a new build pays only for those that changed.
pub trait Memo: Sync {
    /// What was kept for exactly these inputs.
    fn recall(&self, inputs: &[&[u8]]) -> Option<Vec<u8>>;

    fn keep(&self, inputs: &[&[u8]], result: &[u8]);
}
