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
pub(crate) use difference::Difference;
pub(crate) use drawing::of_frames;
pub(crate) use outputs::Outputs;
pub(crate) use screens::of_screens;
pub(crate) use volatility::{Versions, recurring};

/// Whether a replay of this build is to be compared in full. The recorded build can differ only by a fault of ours.
pub(crate) fn applies(recording: &Recording, options: &ReplayOptions) -> bool {
    let header = &recording.header;
    // Controls need a device that repeats itself, and must not send a server the same writes again.
    let is_repeatable = header.streams
        && header.clock.is_some_and(|clock| clock.simulated)
        && !options.live.iter().any(|live| live.covers("network"));
    is_repeatable && !options.is_of_recorded_build(recording) && header.flip.is_none() && !header.lacks_steps
}
