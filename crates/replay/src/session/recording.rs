//! Passes what a session does and sees to its [`JournalWriter`]. None of this has an effect in another mode.

use std::sync::Arc;

use retake_device::{DeviceError, Input, TimedInput};
use retake_recording::step::SystemAction;
use retake_recording::streams::{EventKind, StreamEvent};
use retake_recording::{Check, Draft, Tree};

use super::{DeviceSession, Mode};
use crate::error::{SessionError, SessionResult};
use crate::journal::JournalWriter;
use crate::unjournaled::UnjournaledEdit;

impl DeviceSession<'_> {
    /// Starts to record into `draft`, whose redactor takes the place of the session's.
    pub fn start_recording(&mut self, draft: Draft) {
        self.mode = Mode::Recording(Box::new(JournalWriter::new(draft)));
    }

    pub fn is_recording(&self) -> bool {
        matches!(self.mode, Mode::Recording(_))
    }

    /// The recording so far.
    pub fn draft(&self) -> Option<&Draft> {
        if let Mode::Recording(journal) = &self.mode { Some(&journal.draft) } else { None }
    }

    pub fn draft_mut(&mut self) -> Option<&mut Draft> {
        self.mode.journal_mut().map(|journal| &mut journal.draft)
    }

    /// Adds a check on the latest screen as a step.
    pub fn note_check(&mut self, check: &Check) -> SessionResult<()> {
        if let Some(journal) = self.mode.journal_mut() {
            journal.draft.check(self.device.now(), check, &self.latest)?;
            self.note_settled()?;
        }
        Ok(())
    }

    /// Says that the secret of this name is about to be typed.
    pub fn announce_secret(&mut self, name: &str) {
        self.draft_mut().into_iter().for_each(|draft| draft.announce_secret(name));
    }

    /// Makes the screen as it is now the outcome of the latest step. It reads and gives that screen in any mode.
    pub(super) fn note_settled(&mut self) -> SessionResult<Arc<Tree>> {
        let tree = self.read_tree()?;
        if self.is_recording() {
            let (time, frame) = (self.now(), self.frame()?);
            self.mode.journal_mut().map(|journal| journal.write_settled(time, &tree, frame)).transpose()?;
            self.read_storage(false)?;
        }
        Ok(tree)
    }

    /// Keeps the last edit of a batch that is about to be given, in case the app dies of it.
    pub(super) fn expect_edit(&mut self, batch: &[TimedInput]) -> SessionResult<()> {
        if self.is_recording() {
            let is_edit =
                |input: &&Input| matches!(input, Input::Type { .. } | Input::SetText { .. } | Input::Erase { .. });
            let edit = batch.iter().map(|timed| &timed.input).rfind(is_edit);
            let edit = edit.map(|edit| self.read_tree().map(|tree| (edit, tree))).transpose()?;
            let edit = edit.and_then(|(edit, tree)| UnjournaledEdit::of(edit, self.now(), &tree));
            if let Some(journal) = self.mode.journal_mut() {
                journal.unjournaled = edit;
            }
        }
        Ok(())
    }

    /// Notes among the streams that a system action begins, so that a replay can time their events from it.
    pub(super) fn note_system_start(&mut self) -> SessionResult<()> {
        if let (Some(journal), Some(_)) = (self.mode.journal_mut(), &self.streams) {
            journal.draft.stream([StreamEvent::new(self.device.now() as i64, "process", EventKind::Act)])?;
        }
        Ok(())
    }

    /// Adds a system action as a step, even if it crashed the app, and passes its result on.
    pub(super) fn note_system(
        &mut self,
        action: &SystemAction,
        result: SessionResult<Option<()>>,
    ) -> SessionResult<()> {
        let has_happened = matches!(result, Ok(_) | Err(SessionError::Device(DeviceError::Crashed(_))));
        if let Some(journal) = self.mode.journal_mut().filter(|_| has_happened) {
            journal.draft.system(self.device.now(), action)?;
        }
        result.map(drop)
    }
}
