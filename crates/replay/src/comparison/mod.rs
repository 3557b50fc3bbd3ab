//! Compares all that another build showed, sent and stored with the recording, and tells which differences are its own.
//!
//! A replay only collects [`Difference`]s. Control replays on the recording's own device then tell those of the build
//! from those that come of another screen, or of values that change from run to run.

mod difference;
mod drawing;
mod outputs;
mod screens;
mod volatility;

use retake_recording::Recording;

use crate::options::ReplayOptions;
pub(crate) use difference::{Difference, Subject};
pub(crate) use drawing::of_frames;
pub(crate) use outputs::Outputs;
pub(crate) use screens::of_screens;
pub(crate) use volatility::{Versions, recurring};

/// Whether controls can be run for a replay: on a device that repeats itself, with no writes to a server.
pub(crate) fn is_possible(recording: &Recording, options: &ReplayOptions) -> bool {
    let header = &recording.header;
    header.streams
        && header.clock.is_some_and(|clock| clock.simulated)
        && !options.live.iter().any(|live| live.covers("network"))
        && header.flip.is_none()
        && !header.lacks_steps
}
