//! Hashes a sequence of byte strings, for cache keys.

use sha2::{Digest as _, Sha256};

pub type Digest = [u8; 32];

/// A hash of byte strings, each with its length, so that no two sequences run together.
#[derive(Default)]
pub struct Facts(Sha256);

impl Facts {
    pub fn add(&mut self, fact: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(fact.as_ref().len().to_le_bytes());
        self.0.update(fact);
        self
    }

    pub fn digest(self) -> Digest {
        self.0.finalize().into()
    }
}
