//! The ways in which an app can fail to do what a recording, a flow or a program asks of it.

use std::fmt;

use retake_recording::flow::OutputKind;
use retake_recording::screen::Side;
use retake_recording::{Check, quote, quote_data};

/// Why a step could not be done, or did not have its effect. Its `Display` is the sentence that a report shows.
///
/// A `target` is a view's name as a person would say it, such as `the button "Save"`.
#[derive(Debug, Clone, PartialEq)]
pub enum Divergence {
    /// A target could not be seen or touched.
    Unreachable { target: String, obstacle: Obstacle },
    /// A pattern's move did not lead to the target, and could not be undone. `tried` describes the move.
    NoWayBack { target: String, tried: String },
    /// A widget that an earlier exploration acted on is not on this screen.
    Absent { target: String },
    /// A flow scrolled as far as it could without coming to its target.
    NotFoundByScrolling { target: String, side: Side },
    /// A list that the recording scrolled has nothing more on that side.
    EndOfList { target: String, side: Side },
    /// The second view of a drag or a two-finger gesture does not show together with the first.
    SecondTargetHidden { target: String, second: String },
    /// A field was tapped, and did not get the focus.
    NoFocus { target: String },
    /// A check does not hold.
    CheckFailed(Box<Check>),
    /// The app sent, stored or started something that a flow forbids. `output` is already redacted.
    UnwantedOutput { kind: OutputKind, output: String },
    /// The app did not send, store or start something that a flow demands.
    MissingOutput { kind: OutputKind, pattern: String },
    /// The condition of a flow's loop never stopped holding.
    EndlessLoop { rounds: u32 },
    /// A flow's command diverged. `at` is its file and line.
    InCommand { at: String, cause: Box<Divergence> },
    /// The app was launched, and showed no activity.
    NoScreen,
    /// Input was given after a step had ended the app's process.
    ProcessKilled,
    /// Input was given after the app had ended its own process.
    ProcessExited,
    /// The device cannot deliver an input as things stand, for the reason that it gives.
    Refused(String),
    /// With a strict schedule, the app's events differ from the recorded ones in this way.
    ScheduleDiffers(String),
    /// In a strict replay, a snapshot differs from the recorded one in this way.
    SnapshotDiffers(String),
    /// A flipped race has left the app in another state than the recorded order does, in this way.
    FlipDiffers(String),
    /// A person who is recording asked for a check on a view that no selector can name.
    NothingToCheck,
    /// A person who is recording gave a feed that is not valid, for this reason.
    BadFeed(String),
}

/// What keeps a target from being seen or touched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// None of the app's activities is showing.
    AppLeft,
    NotFound,
    /// So many views fit it equally well.
    Ambiguous(usize),
    Disabled,
    OffScreen,
    Covered,
}

impl Divergence {
    /// Attributes it to the flow's command at this file and line.
    pub fn in_command(self, at: &impl fmt::Display) -> Self {
        Self::InCommand { at: at.to_string(), cause: Box::new(self) }
    }
}

impl std::error::Error for Divergence {}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable { target, obstacle } => write!(out, "{target} {obstacle}"),
            Self::NoWayBack { target, tried } => {
                write!(out, "{target} was not found, and there was no way back once the replay had {tried}")
            }
            Self::Absent { target } => write!(out, "{target} is not there"),
            Self::NotFoundByScrolling { target, side } => write!(out, "{target} was not found by scrolling {side}"),
            Self::EndOfList { target, side } => write!(out, "{target} has nothing further {side}"),
            Self::SecondTargetHidden { target, second } => write!(out, "{second} is not showing beside {target}"),
            Self::NoFocus { target } => write!(out, "{target} does not take the focus"),
            Self::CheckFailed(check) => match &**check {
                Check::Visible(selector) => write!(out, "{selector} is not visible"),
                Check::NotVisible(selector) => write!(out, "{selector} is visible"),
            },
            Self::UnwantedOutput { kind, output } => {
                write!(out, "the app has {} {}", kind.participle(), quote_data(output))
            }
            Self::MissingOutput { kind, pattern } => {
                write!(out, "the app has not {} {}", kind.participle(), quote(pattern))
            }
            Self::EndlessLoop { rounds } => write!(out, "its condition still holds after {rounds} rounds"),
            Self::InCommand { at, cause } => write!(out, "{at}: {cause}"),
            Self::NoScreen => out.write_str("the app showed no screen"),
            Self::ProcessKilled => out.write_str("the app is not running"),
            Self::ProcessExited => out.write_str("the app has ended its own process"),
            Self::Refused(why) | Self::SnapshotDiffers(why) => out.write_str(why),
            Self::ScheduleDiffers(how) => write!(out, "the events are not the recorded ones: {how}"),
            Self::FlipDiffers(how) => write!(out, "with its events flipped, {how}"),
            Self::NothingToCheck => out.write_str("nothing there has a text or an id to check"),
            Self::BadFeed(why) => write!(out, "that cannot be fed: {why}"),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AppLeft => out.write_str("was not found: the app has left the screen"),
            Self::NotFound => out.write_str("was not found"),
            Self::Ambiguous(count) => write!(out, "cannot be told from the others like it ({count} in all)"),
            Self::Disabled => out.write_str("is disabled"),
            Self::OffScreen => out.write_str("is off the screen"),
            Self::Covered => out.write_str("is covered"),
        }
    }
}
