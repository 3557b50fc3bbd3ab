//! Keeping a search from changing anything on an app's servers.

use std::collections::BTreeSet;

use serde::Serialize;

/// What a device that guards writes does with a request other than a plain `GET`, `HEAD` or `OPTIONS`. Traffic that it
/// cannot read is never sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WritePolicy {
    /// The request fails, as with no network.
    Refused,
    /// The request is never answered, as by a slow server.
    Stalled,
    /// The request is sent, since a script of the user's own is playing.
    Scripted,
}

/// What a device has kept from servers, each in words: `POST to api.example.com`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WithheldWrites(BTreeSet<String>);

impl WithheldWrites {
    /// An app chooses the words, so both their number and their length in characters are bounded.
    const MOST: usize = 200;

    pub fn note(&mut self, what: &str) {
        if self.0.len() < Self::MOST {
            self.0.insert(what.chars().take(Self::MOST).collect());
        }
    }

    /// A sentence for each, which also says how to have it sent.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|what| format!("Retake withheld {what}, which --allow-writes would send"))
    }

    /// The same for one that `usual` lacks, if there is one.
    pub fn beyond(&self, usual: &Self) -> Option<String> {
        Self(&self.0 - &usual.0).notices().next()
    }
}
