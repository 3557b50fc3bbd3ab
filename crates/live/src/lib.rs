//! The protocol of a live recording: what passes between a device and the browser of the person who drives it.

use retake_device::{DeviceChange, Input};
use retake_recording::feed::FeedKind;
use serde::{Deserialize, Serialize};

/// A message from the browser of the person who records.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "wish", rename_all = "snake_case")]
pub enum LiveCommand {
    Input {
        /// The time in milliseconds on the person's own clock. Only the differences count.
        at: u64,
        input: Input,
    },
    Change(DeviceChange),
    /// Bring the app back to the screen.
    Open,
    /// Add a check that what shows at this pixel is there.
    Check {
        x: f32,
        y: f32,
    },
    /// A value, or with a name a file in Base64.
    Feed {
        kind: FeedKind,
        name: Option<String>,
        value: String,
    },
    /// The person has gone, perhaps with fingers still down.
    Left,
    Stop,
}

/// The state of a live recording, as the browser shows it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct LiveStatus {
    /// The display's, in pixels. A picture may be smaller.
    pub width: i32,
    pub height: i32,
    /// The steps so far, in words.
    pub steps: Vec<String>,
    /// Why the latest command could not be done.
    pub refusal: Option<String>,
    /// How it ended, once it has.
    pub ending: Option<String>,
    pub next: Option<NextPage>,
}

/// Where a person goes once a recording has ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct NextPage {
    pub label: &'static str,
    pub path: String,
    /// Whether the browser goes there by itself, since there is nothing to read first.
    pub is_automatic: bool,
}

/// The display on which a person watches the device that they drive.
pub trait LiveView {
    fn picture(&self, png: Vec<u8>);

    fn status(&self, status: &LiveStatus);
}
