//! A script's commands as plain data, whichever format they were written in.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::geometry::Rect;
use crate::gesture::Gesture;
use crate::journal::Key;
use crate::keys::{describe_keys, key_name};
use crate::screen::Side;
use crate::selector::Selector;
use crate::system_action::SystemAction;
use crate::text::{is_default, quote};
use crate::timed::Timed;

/// One command of a script, with the settings that any command may have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub source: SourceLocation,
    /// The time at which to begin it, in milliseconds since the launch, if its script keeps time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<u64>,
    /// What its author calls it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// Whether the script goes on if the command cannot be done.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    pub op: Op,
}

/// A place in a script.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    /// The sub-flow, as its caller names it. Absent for the script itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line's number, from 1. Zero stands for the whole script.
    pub line: usize,
}

/// What a command does. Times are milliseconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Op {
    System(SystemAction),
    /// Leaves the app. The next launch starts a new process.
    StopApp,
    /// Leaves the app. The next launch finds no data.
    ClearState,
    Tap {
        place: TouchLocation,
        count: u32,
        pause: u64,
    },
    LongPress {
        place: TouchLocation,
        hold: u64,
    },
    Swipe {
        from: TouchLocation,
        to: SwipeEnd,
        duration: u64,
    },
    /// Scrolls towards a side until that percentage of the node shows.
    ScrollUntilVisible {
        selector: Selector,
        side: Side,
        percent: u32,
        timeout: u64,
    },
    /// Plays logged touches. The points are on a surface of that size, or else pixels of the display that plays them.
    Gesture {
        gesture: Gesture,
        surface: Option<(u32, u32)>,
    },
    Keys {
        keys: Vec<Timed<Key>>,
    },
    Type {
        text: String,
    },
    Erase {
        count: u32,
    },
    /// Makes a field hold this text.
    SetText {
        field: Selector,
        text: String,
    },
    Copy {
        from: Selector,
    },
    SetClipboard {
        text: String,
    },
    Paste,
    Back,
    Key {
        code: i32,
    },
    HideKeyboard,
    Assert {
        check: Check,
        timeout: u64,
    },
    /// Demands that the app has, or has not, given out something that `pattern` matches.
    AssertOutput {
        kind: OutputKind,
        pattern: String,
        is_wanted: bool,
        timeout: u64,
    },
    /// Waits until the screen is still.
    Settle {
        timeout: u64,
    },
    Wait {
        duration: u64,
    },
    /// Moves the device along points of latitude and longitude, in metres a second.
    Travel {
        points: Vec<(f64, f64)>,
        speed: Option<f64>,
    },
    /// Runs the commands up to `times` times, for as long as every condition holds.
    Group {
        conditions: Vec<Check>,
        times: Option<u32>,
        commands: Vec<Command>,
    },
    Retry {
        retries: u32,
        commands: Vec<Command>,
    },
}

/// What a flow can assert on besides the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutputKind {
    Request,
    Stored,
    Intent,
}

impl OutputKind {
    /// What the app does to give one out, as it follows "has".
    pub fn participle(self) -> &'static str {
        match self {
            Self::Request => "sent",
            Self::Stored => "stored",
            Self::Intent => "started",
        }
    }
}

/// A point of a node, or of the display. With no point it is the middle.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TouchLocation {
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Option<Selector>,
    #[serde(skip_serializing_if = "is_default")]
    pub point: Option<Point>,
}

/// A point within an area, measured across and down from its top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point(pub Length, pub Length);

/// A distance along one side of an area.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    Pixels(f32),
    Percent(f32),
}

/// The end of a swipe: a point, or only a direction.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SwipeEnd {
    Point(Point),
    /// Where the finger heads.
    Toward(Side),
}

impl Command {
    pub fn new(source: SourceLocation, op: Op) -> Self {
        Self { source, at: None, label: None, optional: false, op }
    }
}

impl Point {
    pub fn percent(x: f32, y: f32) -> Self {
        Self(Length::Percent(x), Length::Percent(y))
    }

    pub fn within(self, area: Rect) -> (f32, f32) {
        let along = |length, size: i32| match length {
            Length::Pixels(pixels) => pixels,
            Length::Percent(percent) => size as f32 * percent / 100.0,
        };
        (area.left as f32 + along(self.0, area.width()), area.top as f32 + along(self.1, area.height()))
    }

    /// Reads `50%, 85%` or `120,300`.
    pub fn parse(text: &str) -> Option<Self> {
        let length = |text: &str| match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().ok().filter(|n| (0.0..=100.0).contains(n)).map(Length::Percent),
            None => text.trim().parse().ok().filter(|n| (0.0..=100_000.0).contains(n)).map(Length::Pixels),
        };
        let (x, y) = text.split_once(',')?;
        Some(Self(length(x)?, length(y)?))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = [self.0, self.1].map(|length| match length {
            Length::Pixels(pixels) => pixels.to_string(),
            Length::Percent(percent) => format!("{percent}%"),
        });
        write!(out, "{x},{y}")
    }
}

impl fmt::Display for TouchLocation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.selector, self.point) {
            (Some(selector), _) => selector.fmt(out),
            (None, Some(point)) => write!(out, "the point {point}"),
            (None, None) => out.write_str("the screen"),
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some(label) => out.write_str(quote(label).trim_matches('"')),
            None => self.op.fmt(out),
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::System(act) => act.fmt(out),
            Self::StopApp => out.write_str("Stop the app"),
            Self::ClearState => out.write_str("Clear the app's data"),
            Self::Tap { place, count: 1, .. } => write!(out, "Tap {place}"),
            Self::Tap { place, count: 2, .. } => write!(out, "Double-tap {place}"),
            Self::Tap { place, count, .. } => write!(out, "Tap {place} {count} times"),
            Self::LongPress { place, .. } => write!(out, "Long-press {place}"),
            Self::Swipe { from, to: SwipeEnd::Toward(side), .. } => write!(out, "Swipe {side} from {from}"),
            Self::Swipe { from, to: SwipeEnd::Point(to), .. } => write!(out, "Swipe from {from} to {to}"),
            Self::ScrollUntilVisible { selector, side, .. } => write!(out, "Scroll {side} to {selector}"),
            Self::Gesture { gesture, .. } => gesture.describe(None, out),
            Self::Keys { keys } => describe_keys(keys, out),
            Self::Type { text } => write!(out, "Type {}", quote(text)),
            Self::Erase { count } => write!(out, "Erase up to {count} characters"),
            Self::SetText { field, text } => write!(out, "Type {} in {field}", quote(text)),
            Self::Copy { from } => write!(out, "Copy the text of {from}"),
            Self::SetClipboard { .. } => out.write_str("Set the clipboard"),
            Self::Paste => out.write_str("Paste"),
            Self::Back => out.write_str("Press Back"),
            Self::Key { code } => write!(out, "Press {}", key_name(*code)),
            Self::HideKeyboard => out.write_str("Close the keyboard"),
            Self::Assert { check, .. } => write!(out, "Check that {check}"),
            Self::AssertOutput { kind, pattern, is_wanted, .. } => {
                let not = if *is_wanted { "" } else { "not " };
                write!(out, "Check that the app has {not}{} {}", kind.participle(), quote(pattern))
            }
            Self::Settle { .. } => out.write_str("Wait until the screen is still"),
            Self::Wait { duration } => write!(out, "Wait {duration} ms"),
            Self::Travel { .. } => out.write_str("Move the device"),
            Self::Group { conditions, times, commands } => {
                write!(out, "Run {} commands", commands.len())?;
                let word = if *times == Some(1) { "if" } else { "while" };
                conditions.iter().try_for_each(|condition| write!(out, " {word} {condition}"))
            }
            Self::Retry { retries, commands } => write!(out, "Run {} commands, with {retries} retries", commands.len()),
        }
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), 0) => out.write_str(&quote(file)),
            (Some(file), line) => write!(out, "line {line} of {}", quote(file)),
            (None, 0) => out.write_str("the start"),
            (None, line) => write!(out, "line {line}"),
        }
    }
}
