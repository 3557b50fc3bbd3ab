//! The page from which a person drives a device.

mod link;
mod local;
mod takes;

use askama::Template;
use retake_report::page;

pub use local::Recorder;
pub(crate) use takes::{Order, Takes};
pub use takes::{Studio, Take, Unfinished};

/// What is being recorded.
#[derive(Clone)]
pub struct Subject {
    pub app: String,
    pub device: String,
    pub folds: bool,
}

#[derive(Template)]
#[template(path = "recorder.html")]
pub(crate) struct RecorderPage {
    pub subject: Subject,
    /// Absent when it is served on its own.
    pub organization: Option<String>,
}
