//! What a replay is for.

use retake_recording::streams::Flip;

/// Why a recording is replayed.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// To report on it. With `has_controls`, the caller will run the controls that the verdict needs.
    Report { has_controls: bool },
    /// To see whether each step has its effect.
    Verdict,
    /// To find races: the agent names the points of the schedule, and the app has time to finish its work.
    Trace,
    /// To see what comes of flipping one race.
    Flip(&'a Flip),
    /// To calibrate a recording, or to settle another replay's verdict.
    Control(Control),
}

/// How a control replay differs from the recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Control {
    /// The control is given the same as the recording.
    Plain,
    /// The clock is ahead, the steps are late, the random numbers are others, and the threads keep no order.
    Shifted,
}
