//! Works out what a recording expects of a replay, and gives the verdict on a replay's trace.
//!
//! Nothing here touches a device: [`Judge::verdict`] is a pure function of a recording and a [`Trace`].

mod amending;
mod calibration;
mod conclusion;
mod crash;
mod finding;
mod ignoring;
mod judge;
mod listing;
mod output_findings;
mod outputs;
mod pattern;
mod pixels;
mod screens;
mod tolerance;
mod trace;
mod verdict;

pub use calibration::{learn, learn_frames};
pub use conclusion::Conclusion;
pub use crash::is_same_crash;
pub use finding::{Contradiction, Finding, Status, Unobservable, Waiver};
pub use judge::{Judge, RecordedScreens};
pub use listing::{Amended, ListingError, amend, listing};
pub use outputs::{Output, Outputs};
pub use pattern::occurs_in;
pub use pixels::{Pixels, RelativeRect, relative_rect};
pub use screens::PixelSummaries;
pub use tolerance::is_same_but_for_clock;
pub use trace::{End, Setup, StepTrace, Trace, TracedInput};
pub use verdict::Verdict;
