//! Plays flows and replays recordings on any device, and judges the result.

mod aim;
mod artifacts;
mod engine;
mod finger;
mod gesture;
mod judge;
mod live;
mod matching;
mod options;
mod patterns;
mod perform;
mod player;
mod record;
mod reveal;
mod segments;
mod session;
mod targets;
mod witness;
mod wording;
mod world;

pub use engine::{Cancelled, outcome_of, replay};
pub use live::{Person, record_live};
pub use matching::locate;
pub use options::{InputError, Pace, ReplayOptions};
pub use record::{RecordError, RecordOptions, Recorded, record};
pub use segments::{Segment, segments};
pub use targets::{lacks_targets, with_targets};
