//! Plays flows and replays recordings on any device, and traces all that happens for the verdict.
//!
//! [`replay`] and its like are the entry points. They take a recording step by step (`engine`), do each recorded step
//! (`perform`) or flow command ([`Player`]) after finding its target ([`TargetSearch`]), and reach the device only
//! through a [`DeviceSession`], which the recorder and the explorer use too.

mod artifacts;
mod assertion;
mod collector;
mod divergence;
mod engine;
mod error;
mod flip_state;
mod journal;
mod options;
mod perform;
mod player;
mod reveal;
mod session;
mod streams;
mod text_entries;
mod timeline;
mod timing;
mod unjournaled;

pub use divergence::{Divergence, Obstacle};
pub use engine::{
    Calibration, Checkpoint, Control, Controls, ObservedReplay, Purpose, UnsettledReplay, calibrate, control, observe,
    replay, replay_unsettled, state_after,
};
pub use error::{Cancelled, SessionError, SessionResult, outcome_of};
pub use flip_state::FlipState;
pub use options::{InputError, Pace, ReplayOptions, check_app, check_state};
pub use player::Player;
pub use retake_verdict::Verdict;
pub use reveal::{Requirement, TargetSearch};
pub use session::DeviceSession;
pub use streams::StreamSetup;
pub use timing::{IDLE_WINDOW_MS, SETTLE_TIMEOUT_MS, TAIL_MS};
