//! The timing of the inputs within one step.

use serde::{Deserialize, Serialize};

/// An input with its time within its step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timed<T> {
    /// The milliseconds since its step began.
    pub after: u64,
    #[serde(flatten)]
    pub value: T,
}
