//! Gives a session's redactor, and puts what a script names in the terms of a redacted screen.

use retake_device::DeviceError;
use retake_privacy::Redactor;
use retake_recording::state::AppState;
use retake_recording::{Check, Selector};

use super::DeviceSession;
use crate::error::SessionResult;

impl DeviceSession<'_> {
    /// The redactor that all which the session reads or stores passes through. While recording it is the draft's.
    pub fn redactor(&self) -> &Redactor {
        self.draft().map_or(&self.redactor, |draft| &draft.redactor)
    }

    /// The same redactor, so that it can be taught.
    pub fn redactor_mut(&mut self) -> &mut Redactor {
        self.mode.journal_mut().map_or(&mut self.redactor, |journal| &mut journal.draft.redactor)
    }

    /// Gives the selector as it must be to find what it names on a redacted screen. One that finds it already stays.
    pub fn redacted(&self, selector: &Selector) -> Selector {
        let redacted = selector.with_texts(&|text| self.redactor().label(text));
        let stays = redacted != *selector && !selector.find_anywhere(&self.latest).is_empty();
        if stays { selector.clone() } else { redacted }
    }

    /// Does [`Self::redacted`] for a check's selector.
    pub fn redacted_check(&self, check: &Check) -> Check {
        match check {
            Check::Visible(selector) => Check::Visible(self.redacted(selector)),
            Check::NotVisible(selector) => Check::NotVisible(self.redacted(selector)),
        }
    }

    /// Gives the running app's data without its secrets. It keeps its credentials, since it is saved to start from it
    /// signed in.
    pub fn save_state(&mut self) -> SessionResult<AppState> {
        let state = self.device.save_state()?.redacted(&Redactor::new(self.redactor().secrets().clone()));
        Ok(state.map_err(|error| DeviceError::Fault(error.to_string()))?)
    }
}
