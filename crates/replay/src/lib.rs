//! Plays flows and replays recordings on any device, and traces all that happens for the verdict.

mod artifacts;
mod assertion;
mod engine;
mod entries;
mod options;
mod perform;
mod player;
mod reveal;
mod session;
mod unjournaled;
mod witness;
mod world;

pub use engine::{
    Calibration, Cancelled, Checkpoint, Control, Controls, FlipState, Observed, Purpose, Unsettled, calibrate, control,
    observe, outcome_of, replay, replay_unsettled, state_after,
};
pub use options::{InputError, Pace, ReplayOptions, check_app, check_state};
pub use player::Player;
pub use retake_verdict::Verdict;
pub use reveal::{Need, Search};
pub use session::{AFTERMATH, Going, QUIET, SETTLE_LIMIT, Session, Stop};
pub use world::Staging;
