//! An edit of text that the agent has not journaled yet. It does so only once the app has dealt with the edit, and so
//! never if that kills the app.

use std::io;
use std::sync::Arc;

use retake_device::Input;
use retake_recording::journal::{Entry, Observation};
use retake_recording::{Draft, NodeRef, Tree};

/// An edit that was given to a field, with the screen that it was given on.
pub(crate) struct UnjournaledEdit {
    time: u64,
    tree: Arc<Tree>,
    field: NodeRef,
    /// What the field is to hold, if the cursor is at its end. Absent for a password.
    content: Option<String>,
}

impl UnjournaledEdit {
    /// Predicts the edit that an input makes. It gives `None` unless the input edits a field that has the focus.
    pub fn of(input: &Input, time: u64, tree: &Arc<Tree>) -> Option<Self> {
        let field = tree.open_nodes().rfind(|&at| tree[at].editable && tree[at].focused)?;
        let held = tree[field].text.as_deref().unwrap_or_default();
        let content = match input {
            Input::Type { text } => [held, text].concat(),
            Input::SetText { text } => text.clone(),
            &Input::Erase { count } => held.chars().take(held.chars().count().saturating_sub(count as usize)).collect(),
            _ => return None,
        };
        Some(Self { time, tree: Arc::clone(tree), field, content: (!tree[field].password).then_some(content) })
    }

    /// Journals the edit as the agent would have.
    pub fn write(self, draft: &mut Draft) -> io::Result<()> {
        let Self { time, tree, field, content } = self;
        draft.observe(Entry { time, observation: Observation::Screen { screen: tree.screen().clone() } })?;
        draft.observe(Entry { time, observation: Observation::Text { field, text: content } })
    }
}
