//! Results of a run, JUnit XML and the viewer.

mod junit;
mod markdown;
mod mask;
pub mod page;
mod pixels;
mod result;
pub mod search;
mod unfinished;
pub mod viewer;

pub use junit::{TestCase, junit, junit_of_cases};
pub use markdown::{Ticket, markdown};
pub use mask::{HIDDEN, Mask, Masking};
pub use pixels::{ComparedStep, PixelChange};
pub use result::{
    Adaptation, CrashReport, Expectation, Fidelity, Outcome, ReplayReport, RunReport, Snapshot, StepReport, StepStatus,
    TimelineEvent, TouchReport,
};
pub use unfinished::NoResult;
pub use viewer::write_viewer;
