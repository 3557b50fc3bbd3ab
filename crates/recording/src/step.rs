//! What the person did.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::amendment::Amendment;
use crate::blob::BlobId;
use crate::check::Check;
use crate::command::Command;
pub use crate::gesture::{Gesture, GestureKind};
use crate::journal::Key;
use crate::keys::describe_keys;
pub use crate::system_action::{Launch, SystemAction};
use crate::target::Target;
use crate::text::{is_default, quote};
pub use crate::timed::Timed;

/// One action in a recording, with its target and the screens before and after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The time at which it began, in milliseconds since the first launch.
    pub at: u64,
    pub action: Action,
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<Target>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Option<BlobId>,
    /// The screen that it led to. Absent when the app crashed in this step, or the step has never run.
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
    /// The time at which it was seen, in milliseconds since the first launch.
    pub at: u64,
    pub screen: BlobId,
    /// A PNG.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<BlobId>,
}

/// The input that a step gives, or the check that it makes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    Gesture(Gesture),
    /// Typing, as each content that the field went through. `${NAME}` stands for a secret.
    Text {
        edits: Vec<Timed<TextEdit>>,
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
    System(SystemAction),
    Check(Check),
    /// A command of a script. It names its target by a selector, and has no recorded effect.
    Command(Box<Command>),
}

/// The whole content of a text field after one change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    pub text: String,
}

/// The gap below which two steps are a quick sequence, whose timing may be the point.
pub const QUICK_SEQUENCE_MS: u64 = 300;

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

    /// Returns the time at which its last input was given.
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

/// The step in words: `Tap "Othello"`.
impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = self.target.as_ref().map(|target| target.identity.name());
        match &self.action {
            Action::Gesture(gesture) => gesture.describe(target, out),
            Action::Text { edits } => {
                let field = target.unwrap_or_else(|| "the field".to_owned());
                match edits.last().map(|edit| edit.value.text.as_str()) {
                    None | Some("") => write!(out, "Clear {field}"),
                    Some(text) => write!(out, "Type {} in {field}", quote(text)),
                }
            }
            Action::Keys { keys } => describe_keys(keys, out),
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
