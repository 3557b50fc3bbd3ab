//! How far the agent has come with flipping a race.

use serde::Deserialize;

/// The progress of a flip, in which the agent holds one event back until another has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlipState {
    /// The event that is to be held has not come.
    #[default]
    NotReached,
    /// The event is being held.
    Held,
    /// The other event came during the hold.
    Flipped,
    /// The hold had to end without it.
    Released,
    /// The other event came only after the hold had ended.
    Late,
}

impl FlipState {
    /// Describes it for a report.
    pub fn words(self) -> &'static str {
        match self {
            Self::NotReached => "the event that was to be held did not come",
            Self::Held => "an event is held back",
            Self::Flipped => "the other event has overtaken it, and it goes on",
            Self::Released => "it goes on, though the other event has not come",
            Self::Late => "the other event has come after it",
        }
    }
}
