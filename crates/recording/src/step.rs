//! What the person did.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::amendment::Amendment;
use crate::blob::BlobId;
use crate::check::Check;
use crate::flow::Command;
use crate::journal::{Key, Phase, Touch};
use crate::screen::Side;
use crate::target::Target;
use crate::text::{is_default, quote};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// When it began, in milliseconds since the first launch.
    pub at: u64,
    pub action: Action,
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<Target>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Option<BlobId>,
    /// Absent when the app crashed in this step, or the step has never run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Option<After>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub amendments: Vec<Amendment>,
    /// The checksums of the frame that calibration found steady after it, in hexadecimal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checksums: Option<String>,
    /// The rows of those checksums that follow the clock or the seed, counted from the top.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub volatile_rows: Vec<usize>,
}

/// What a step led to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct After {
    /// When it was seen, in milliseconds since the first launch.
    pub at: u64,
    pub screen: BlobId,
    /// A PNG.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<BlobId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    Gesture(Gesture),
    /// Each content that the field went through. `${NAME}` stands for a secret.
    Text {
        edits: Vec<Timed<Edit>>,
    },
    Keys {
        keys: Vec<Timed<Key>>,
    },
    Back,
    /// An `EditorInfo.IME_ACTION_*` number.
    EditorAction {
        action: i32,
    },
    HideKeyboard,
    System(SystemAct),
    Check(Check),
    /// A command of a script. It names its target by a selector, and has no recorded effect.
    Command(Box<Command>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timed<T> {
    /// Milliseconds since its step began.
    pub after: u64,
    #[serde(flatten)]
    pub value: T,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gesture {
    pub kind: GestureKind,
    /// Points are pixels from the top left of the step's target, or of the display if it has none.
    pub touches: Vec<Timed<Touch>>,
    /// Where a drag ended or a second finger came down, if that was another node.
    #[serde(default, skip_serializing_if = "is_default")]
    pub second: Option<Box<Target>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GestureKind {
    /// One tap, or several in quick succession.
    Tap,
    LongPress,
    /// A tap beside a dialog or a popup.
    TapOutside,
    /// One finger that moved a list or a page.
    Scroll,
    /// Any other moving finger.
    Drag,
    MultiTouch,
}

/// Something done to the device rather than in the app.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "act", rename_all = "snake_case")]
pub enum SystemAct {
    Launch(Launch),
    Rotate {
        landscape: bool,
    },
    Fold {
        folded: bool,
    },
    Theme {
        dark: bool,
    },
    Home,
    KillProcess,
    /// Something covers the app for a moment, which pauses and resumes it.
    Interrupt,
    Broadcast {
        action: String,
    },
    Network {
        connected: bool,
    },
    Storage {
        mounted: bool,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    #[serde(skip_serializing_if = "is_default")]
    pub stop: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub clear_data: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub deny_permissions: bool,
}

/// Steps closer together than this many milliseconds are a quick sequence, whose timing may be the point.
pub const QUICK: u64 = 300;
/// A finger that stays within this many density-independent pixels has not moved.
const TOUCH_SLOP: f32 = 8.0;
const LONG_PRESS_MS: u64 = 400;

impl Step {
    pub fn new(at: u64, action: Action) -> Self {
        Self {
            at,
            action,
            target: None,
            before: None,
            after: None,
            amendments: Vec::new(),
            checksums: None,
            volatile_rows: Vec::new(),
        }
    }

    /// When its last input was given.
    pub fn end(&self) -> u64 {
        let last = match &self.action {
            Action::Gesture(gesture) => gesture.touches.last().map(|touch| touch.after),
            Action::Text { edits } => edits.last().map(|edit| edit.after),
            Action::Keys { keys } => keys.last().map(|key| key.after),
            _ => None,
        };
        self.at.saturating_add(last.unwrap_or(0))
    }

    pub(crate) fn screens(&self) -> impl Iterator<Item = BlobId> {
        self.before.into_iter().chain(self.after.map(|after| after.screen))
    }

    pub(crate) fn frame(&self) -> Option<BlobId> {
        self.after?.frame
    }
}

impl Gesture {
    /// Tells taps, long presses, drags and several fingers apart, from the touches alone.
    pub fn from_touches(touches: Vec<Timed<Touch>>, density: f32) -> Self {
        let mut gesture = Self { kind: GestureKind::Tap, touches, second: None };
        if gesture.touches.iter().any(|touch| touch.value.pointers.len() > 1) {
            gesture.kind = GestureKind::MultiTouch;
        } else if gesture.moved_after(density).is_some() {
            gesture.kind = GestureKind::Drag;
        } else if gesture.touches.last().is_some_and(|last| last.after >= LONG_PRESS_MS) {
            gesture.kind = GestureKind::LongPress;
        }
        gesture
    }

    /// The path of the first finger.
    pub fn path(&self) -> impl DoubleEndedIterator<Item = (f32, f32)> {
        self.touches.iter().filter_map(|touch| touch.value.pointers.first()).map(|pointer| (pointer.x, pointer.y))
    }

    pub fn start(&self) -> (f32, f32) {
        self.path().next().unwrap_or_default()
    }

    pub fn finish(&self) -> (f32, f32) {
        self.path().next_back().unwrap_or_default()
    }

    /// Which way the finger mostly went.
    pub fn heading(&self) -> Side {
        let (start, finish) = (self.start(), self.finish());
        match (finish.0 - start.0, finish.1 - start.1) {
            (x, y) if x.abs() > y.abs() && x > 0.0 => Side::Right,
            (x, y) if x.abs() > y.abs() => Side::Left,
            (_, y) if y > 0.0 => Side::Down,
            _ => Side::Up,
        }
    }

    pub fn taps(&self) -> usize {
        self.touches.iter().filter(|touch| touch.value.phase == Phase::Down).count()
    }

    /// The finger rested for as long as a long press before it moved, as when something is picked up.
    pub fn was_held(&self, density: f32) -> bool {
        self.moved_after(density).is_some_and(|after| after >= LONG_PRESS_MS)
    }

    fn moved_after(&self, density: f32) -> Option<u64> {
        let (x, y) = self.start();
        let far = |touch: &Touch| touch.pointers.iter().any(|at| (at.x - x).hypot(at.y - y) > TOUCH_SLOP * density);
        self.touches.iter().find(|touch| far(&touch.value)).map(|touch| touch.after)
    }
}

/// The step in words: `Tap "Othello"`.
impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = self.target.as_ref().map(|target| target.identity.name());
        match &self.action {
            Action::Gesture(gesture) => {
                let (x, y) = gesture.start();
                describe_gesture(out, gesture, &target.unwrap_or_else(|| format!("the point {x:.0},{y:.0}")))
            }
            Action::Text { edits } => {
                let field = target.unwrap_or_else(|| "the field".to_owned());
                match edits.last().map(|edit| edit.value.text.as_str()) {
                    None | Some("") => write!(out, "Clear {field}"),
                    Some(text) => write!(out, "Type {} in {field}", quote(text)),
                }
            }
            Action::Keys { keys } => {
                let pressed = keys.iter().filter(|key| key.value.down).map(|key| crate::flow::key_name(key.value.code));
                let mut names: Vec<String> = pressed.collect();
                names.dedup();
                write!(out, "Press {}", names.join(" + "))
            }
            Action::Back => out.write_str("Press Back"),
            Action::EditorAction { action } => {
                let names = ["Enter", "Enter", "Go", "Search", "Send", "Next", "Done", "Previous"];
                let name = usize::try_from(*action).ok().and_then(|action| names.get(action));
                write!(out, "Press {} on the keyboard", name.unwrap_or(&"the action key"))
            }
            Action::HideKeyboard => out.write_str("Close the keyboard"),
            Action::System(act) => act.fmt(out),
            Action::Check(check) => write!(out, "Check that {check}"),
            Action::Command(command) => command.fmt(out),
        }
    }
}

fn describe_gesture(out: &mut fmt::Formatter<'_>, gesture: &Gesture, target: &str) -> fmt::Result {
    match (gesture.kind, gesture.second.as_ref().map(|second| second.identity.name())) {
        (GestureKind::Tap, _) => match gesture.taps() {
            2 => write!(out, "Double-tap {target}"),
            taps @ 3.. => write!(out, "Tap {target} {taps} times"),
            _ => write!(out, "Tap {target}"),
        },
        (GestureKind::LongPress, _) => write!(out, "Long-press {target}"),
        (GestureKind::TapOutside, _) => out.write_str("Tap outside the window"),
        (GestureKind::Scroll, _) => write!(out, "Scroll {} in {target}", gesture.heading().opposite()),
        (GestureKind::Drag, Some(second)) => write!(out, "Drag {target} to {second}"),
        (GestureKind::Drag, None) => write!(out, "Swipe {} on {target}", gesture.heading()),
        (GestureKind::MultiTouch, Some(second)) => write!(out, "Touch {target} and {second} together"),
        (GestureKind::MultiTouch, None) => write!(out, "Touch {target} with several fingers"),
    }
}

impl fmt::Display for SystemAct {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Launch(Launch { link: Some(link), .. }) => return write!(out, "Open {}", quote(link)),
            Self::Launch(Launch { deny_permissions: true, .. }) => "Launch the app, and deny it every permission",
            Self::Launch(Launch { clear_data: true, .. }) => "Launch the app with no data",
            Self::Launch(_) => "Launch the app",
            Self::Rotate { landscape: true } => "Turn to landscape",
            Self::Rotate { landscape: false } => "Turn to portrait",
            Self::Fold { folded: true } => "Fold the device",
            Self::Fold { folded: false } => "Unfold the device",
            Self::Theme { dark: true } => "Switch to the dark theme",
            Self::Theme { dark: false } => "Switch to the light theme",
            Self::Home => "Go to the home screen",
            Self::KillProcess => "End the app's process",
            Self::Interrupt => "Cover the app for a moment",
            Self::Broadcast { action } => return write!(out, "Broadcast {}", quote(action)),
            Self::Network { connected: true } => "Connect the network",
            Self::Network { connected: false } => "Cut off the network",
            Self::Storage { mounted: true } => "Put the shared storage back",
            Self::Storage { mounted: false } => "Take out the shared storage",
        })
    }
}
