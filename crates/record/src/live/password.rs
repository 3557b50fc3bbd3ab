//! Learns a password as it is typed, so that it is hidden wherever the app goes on to show it.

use retake_device::Input;
use retake_recording::Node;
use retake_replay::{DeviceSession, SessionResult};

/// The password field that was last typed in, with its text so far.
#[derive(Default)]
pub(super) struct PasswordTracker {
    field: Option<Field>,
}

struct Field {
    node: Node,
    secret: String,
    typed: String,
}

impl PasswordTracker {
    /// Follows an input that is about to be given, and gives whether it edits text.
    pub fn follow(&mut self, session: &mut DeviceSession, input: &Input) -> SessionResult<bool> {
        let (added, erased) = match input {
            Input::Type { text } => (text.as_str(), 0),
            Input::SetText { text } => (text.as_str(), u32::MAX),
            &Input::Erase { count } => ("", count),
            _ => {
                self.end(session);
                return Ok(false);
            }
        };
        let tree = session.read_tree()?;
        let Some((_, node)) = tree.nodes().rfind(|(_, node)| node.focused && node.password) else { return Ok(true) };
        let is_same = |field: &Field| field.node.resource == node.resource && field.node.hint == node.hint;
        let mut field = match self.field.take().filter(is_same) {
            Some(field) => field,
            None => {
                let secret = session.redactor_mut().reserve_secret(Some(node));
                Field { node: node.clone(), secret, typed: String::new() }
            }
        };
        let kept = field.typed.chars().count().saturating_sub(erased as usize);
        field.typed = field.typed.chars().take(kept).chain(added.chars()).collect();
        session.redactor_mut().set_unfinished_secret(&field.secret, &field.typed);
        session.announce_secret(&field.secret);
        self.field = Some(field);
        Ok(true)
    }

    /// Takes the password for whole, however short.
    pub fn end(&self, session: &mut DeviceSession) {
        self.field.iter().for_each(|field| session.redactor_mut().set_secret(&field.secret, &field.typed));
    }
}
