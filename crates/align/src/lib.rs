//! Aligns two screens of an app, and finds a recorded view on another screen. All of it is a pure function of trees.

mod absence;
mod alignment;
mod change;
mod content;
mod fit;
mod matching;
mod segments;
pub mod wording;

pub use absence::Absence;
pub use alignment::Alignment;
pub use change::{Change, has_moved};
pub use content::{Content, Property, State};
pub use fit::Fit;
pub use matching::{Found, Goal, Matcher, locate};
pub use segments::{Segment, segments};
