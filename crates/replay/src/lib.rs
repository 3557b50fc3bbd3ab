//! Plays flows and replays recordings on any device, and judges the result.

mod aim;
mod artifacts;
mod comparison;
mod driver;
mod engine;
mod entries;
pub mod finger;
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
mod unjournaled;
mod witness;
mod wording;
mod world;

pub use driver::{Driver, Wanted, drive, is_reachable, record_driven, scroll_stroke, touch_point};
pub use engine::{
    Cancelled, Checkpoint, FlipState, Observed, OwnDevice, Purpose, Shift, Unsettled, observe, outcome_of, replay,
    replay_build, state_after,
};
pub use live::{Person, record_live};
pub use matching::locate;
pub use options::{InputError, Pace, ReplayOptions, check_state};
pub use record::{RecordError, RecordOptions, Recorded, record};
pub use segments::{Segment, segments};
pub use session::{Going, Stop};
pub use targets::{lacks_targets, with_targets};
