//! What a recording says of itself before its first step.

use retake_privacy::ShownCredential;
use serde::{Deserialize, Serialize};

use crate::text::is_default;
use crate::world::{Flip, Watch};

/// The newest version of the format.
pub const FORMAT_VERSION: u32 = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub app: AppIdentity,
    /// Absent for a script, which has not run anywhere.
    #[serde(default)]
    pub device: Option<DeviceInfo>,
    #[serde(default)]
    pub clock: Option<Clock>,
    #[serde(default)]
    pub start: StartState,
    /// The names of the secrets that a replay must be given.
    #[serde(default)]
    pub secrets: Vec<String>,
    /// The app's sources were recorded. Otherwise a replay leaves all of them live.
    #[serde(default)]
    pub streams: bool,
    #[serde(default)]
    pub watch: Vec<Watch>,
    /// The hooks that could not attach, in words.
    #[serde(default)]
    pub gaps: Vec<String>,
    /// Present in a recording that shows a race.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flip: Option<Flip>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub redaction: Redaction,
    /// Steps have been taken out or its saved data replaced, so its screens and streams tell of more than a replay does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_altered: bool,
    /// The revision of the virtual device on which it was calibrated. Absent if it never was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub calibrated_on: Option<String>,
}

/// What was taken out of a recording, as far as a replay must know.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Redaction {
    /// Its streams may hold real credentials.
    pub keeps_credentials: bool,
    /// Its screens have four bullets where a password showed, and its frames are not covered.
    pub has_bullets: bool,
    pub shown: Vec<ShownCredential>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AppIdentity {
    /// Empty for a script that names no app.
    pub package: String,
    pub label: Option<String>,
    pub version_name: Option<String>,
    pub version_code: Option<u64>,
    /// Of the APK before it was rewritten, in hexadecimal.
    pub sha256: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DeviceInfo {
    /// The profile with its options.
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub dpi: u32,
    pub api: u32,
    pub locale: String,
    pub font_scale: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    /// When recording began, in milliseconds since 1970 by the host's clock.
    pub wall: u64,
    /// The device's uptime at that moment.
    pub uptime: u64,
    pub simulated: bool,
}

/// What the app's data held at the first launch.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum StartState {
    #[default]
    Clean,
    /// The recording holds the data.
    Saved,
}
