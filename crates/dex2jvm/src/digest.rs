//! Hashes a sequence of byte strings, for cache keys.

use sha2::{Digest as _, Sha256};

/// A SHA-256 hash.
pub type Digest = [u8; 32];

/// A hash of byte strings, each with its length, so that no two sequences run together.
#[derive(Default)]
pub struct KeyHasher(Sha256);

impl KeyHasher {
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(bytes.as_ref().len().to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub fn digest(self) -> Digest {
        self.0.finalize().into()
    }
}
