//! What a person can do to a device.

use retake_recording::journal::{Key, Touch};
use serde::{Deserialize, Serialize};

/// An input with its time within a batch.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TimedInput {
    /// The milliseconds after the start of its batch.
    pub after: u64,
    #[serde(flatten)]
    pub input: Input,
}

/// One touch, key or edit. Text goes to the focused field, the way a keyboard sends it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Input {
    Touch(Touch),
    Key(Key),
    /// Presses Back. While the keyboard shows, this only closes it, and is recorded as that.
    Back,
    /// Adds text at the cursor.
    Type {
        text: String,
    },
    /// Removes characters before the cursor.
    Erase {
        count: u32,
    },
    /// Makes the field hold this text, by replacing only the part that differs.
    SetText {
        text: String,
    },
    /// Presses the keyboard's action key. With no number it is the field's own action, or Enter if it has none.
    EditorAction {
        action: Option<i32>,
    },
    /// Does nothing when no keyboard shows.
    HideKeyboard,
}
