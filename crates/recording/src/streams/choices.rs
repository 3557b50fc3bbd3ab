//! What a user may say about streams and snapshots, in the words of the command line and of REST alike.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::state::is_plain_path;
use crate::text::quote;

/// The names of the sources that are recorded, and that a replay can leave live.
pub const STREAMS: [&str; 12] = [
    "sensors",
    "location",
    "camera",
    "audio",
    "network",
    "random",
    "clock",
    "intents",
    "broadcasts",
    "services",
    "content",
    "files",
];

/// The error for a value that an option does not take, which says what it does take.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} is not {expected}", quote(.given))]
pub struct BadChoice {
    given: String,
    expected: String,
}

fn bad(given: &str, expected: &str) -> BadChoice {
    BadChoice { given: given.to_owned(), expected: expected.to_owned() }
}

/// One of [`STREAMS`], or `all`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StreamName(String);

impl StreamName {
    pub fn covers(&self, stream: &str) -> bool {
        self.0 == stream || self.0 == "all"
    }
}

impl FromStr for StreamName {
    type Err = BadChoice;

    fn from_str(text: &str) -> Result<Self, BadChoice> {
        let is_known = text == "all" || STREAMS.contains(&text);
        is_known
            .then(|| Self(text.to_owned()))
            .ok_or_else(|| bad(text, &format!("a stream; they are {}, or all", STREAMS.join(", "))))
    }
}

impl fmt::Display for StreamName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Whether a replay keeps the recorded order of events.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScheduleMode {
    /// Where the same events are to be expected, or the recording ends in a crash.
    #[default]
    Auto,
    On,
    /// An event that is missing, or was never recorded, fails the replay.
    Strict,
    Off,
}

const MODES: [(&str, ScheduleMode); 4] = [
    ("auto", ScheduleMode::Auto),
    ("on", ScheduleMode::On),
    ("strict", ScheduleMode::Strict),
    ("off", ScheduleMode::Off),
];

impl FromStr for ScheduleMode {
    type Err = BadChoice;

    fn from_str(text: &str) -> Result<Self, BadChoice> {
        MODES.iter().find(|mode| mode.0 == text).map(|mode| mode.1).ok_or_else(|| bad(text, "auto, on, strict or off"))
    }
}

impl fmt::Display for ScheduleMode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(MODES[*self as usize].0)
    }
}

/// Something that is left out when snapshots are compared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ignored {
    /// A view with this id or test tag, and all inside it.
    View(String),
    /// A preference, or something watched.
    Key(String),
    /// The views whose middle lies within these percentages of the screen: left, top, right, bottom.
    Region([u8; 4]),
}

impl FromStr for Ignored {
    type Err = BadChoice;

    fn from_str(text: &str) -> Result<Self, BadChoice> {
        let region = |edges: &str| {
            let edges: Option<Vec<u8>> =
                edges.split(',').map(|edge| edge.trim().trim_end_matches('%').parse().ok()).collect();
            let [left, top, right, bottom] = edges?.try_into().ok()?;
            (left < right && top < bottom && right.max(bottom) <= 100)
                .then_some(Self::Region([left, top, right, bottom]))
        };
        match text.split_once(':').filter(|(_, name)| !name.is_empty()) {
            Some(("id", name)) => Some(Self::View(name.to_owned())),
            Some(("key", name)) => Some(Self::Key(name.to_owned())),
            Some(("region", edges)) => region(edges),
            _ => None,
        }
        .ok_or_else(|| bad(text, "id:NAME, key:NAME, or region:LEFT,TOP,RIGHT,BOTTOM in percent"))
    }
}

impl fmt::Display for Ignored {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::View(name) => write!(out, "id:{name}"),
            Self::Key(name) => write!(out, "key:{name}"),
            Self::Region([left, top, right, bottom]) => write!(out, "region:{left},{top},{right},{bottom}"),
        }
    }
}

/// Something that is added to each snapshot: `file:PATH` within the app's data, `database:NAME`, or `requests`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch(String);

impl FromStr for Watch {
    type Err = BadChoice;

    fn from_str(text: &str) -> Result<Self, BadChoice> {
        let is_sound = match text.split_once(':') {
            Some(("file", path)) => is_plain_path(path),
            Some(("database", name)) => is_plain_path(name) && !name.contains('/'),
            _ => text == "requests",
        };
        is_sound
            .then(|| Self(text.to_owned()))
            .ok_or_else(|| bad(text, "file:PATH within the app's data, database:NAME or requests"))
    }
}
