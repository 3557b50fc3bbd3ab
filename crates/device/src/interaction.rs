//! Calling an app's handlers directly, which is quicker for a search than touching its views.

use retake_recording::{NodeRef, Screen};
use serde::Serialize;

/// A request to do something or nothing, wait for the screen and for work in the background, and read the screen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Interaction {
    pub direct: Option<HandlerCall>,
    /// Turn animations off, for the rest of the process.
    pub still: bool,
    /// The milliseconds without a change that count as settled, as in [`crate::Until::Settled`].
    pub quiet: u64,
    pub limit: u64,
}

/// A call of the app's handler. A node is one of the screen that the last [`Interaction`] gave.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub enum HandlerCall {
    Click { node: NodeRef },
    LongClick { node: NodeRef },
    SetText { node: NodeRef, text: String },
    Enter { node: NodeRef },
    Pick { node: NodeRef, by: i32 },
    ShowRow { node: NodeRef, row: u32 },
    PauseResume,
    StopStart,
    Recreate,
}

/// The screen after an [`Interaction`], with what a search needs to know besides.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct InteractionResult {
    pub screen: Screen,
    /// The window, index and `android.text.InputType` of each text field that is a view.
    pub input_types: Vec<(usize, usize, i32)>,
    /// The classes of the activities that this process has made.
    pub activities: Vec<String>,
}
