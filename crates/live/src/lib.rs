//! What passes between a device and a person who drives it from elsewhere.

use retake_device::{DeviceChange, Input};
use retake_recording::feed::FeedKind;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "wish", rename_all = "snake_case")]
pub enum LiveCommand {
    Input {
        /// Milliseconds on the person's own clock. Only the differences count.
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

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct LiveStatus {
    /// The display's, in pixels. A picture may be smaller.
    pub width: i32,
    pub height: i32,
    /// In words.
    pub steps: Vec<String>,
    /// Why the latest wish could not be met.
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
    /// There is nothing to read first.
    pub is_automatic: bool,
}

/// Shows a person what the device does.
pub trait LiveView {
    fn picture(&self, png: Vec<u8>);

    fn status(&self, status: &LiveStatus);
}
