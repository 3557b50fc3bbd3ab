//! The page from which a person drives a device.

mod link;
mod live_recordings;
mod local;

use askama::Template;
use retake_report::page;

pub(crate) use live_recordings::{LiveRecordings, RecordingRequest};
pub use live_recordings::{RecordingDevices, RecordingFailure, RecordingTask};
pub use local::Recorder;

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
    /// The organization's name. Absent when the page is served on its own.
    pub organization: Option<String>,
}
