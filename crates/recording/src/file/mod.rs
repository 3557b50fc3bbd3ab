//! Opens and saves a recording as a `.retake` file, which docs/recording-format.md specifies.

mod fused;
mod read;
mod validate;
mod write;

use serde::{Deserialize, Serialize};
pub(crate) use write::write;

use crate::recording::RecordedCrash;

/// One line of `events.jsonl`. `S` is a step, or a reference to one.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum EventLine<S> {
    Step(S),
    Crash(RecordedCrash),
    End { complete: bool },
}
