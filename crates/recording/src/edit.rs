//! Changes that a person makes to a finished recording.

use std::collections::BTreeSet;

use crate::Secrets;
use crate::check::Check;
use crate::error::RecordingError;
use crate::recording::Recording;
use crate::step::{Action, Step};

/// A change to a finished recording. Steps count from 0.
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    /// Leaves out every later step.
    EndAfter(usize),
    /// Leaves out one step, such as a stray tap.
    Remove(usize),
    CheckAfter(usize, Check),
}

/// The reason why an [`Edit`] cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("there is no step {}", .0.saturating_add(1))]
    NoSuchStep(usize),
    #[error("the first step starts the app, and must stay")]
    FirstStep,
    #[error("the screen after that step was not recorded, so nothing can be checked there")]
    NoScreen,
    #[error("on the recorded screen it is not so that {0}")]
    CheckFails(Box<Check>),
    #[error(transparent)]
    Recording(#[from] RecordingError),
}

impl Recording {
    /// Makes one change. An edited recording is saved without its journal, which would still hold what was left out.
    pub fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        let (Edit::EndAfter(index) | Edit::Remove(index) | Edit::CheckAfter(index, _)) = edit;
        let typed = self.secrets_of_steps();
        let is_last =
            self.steps.len().checked_sub(index).filter(|&left| left > 0).ok_or(EditError::NoSuchStep(index))? == 1;
        match edit {
            Edit::EndAfter(_) => {
                self.streams_end = self.steps.get(index + 1).map(|next| next.at).or(self.streams_end);
                self.steps.truncate(index + 1);
                self.crash.take_if(|_| !is_last);
                self.complete = true;
            }
            Edit::Remove(0) => return Err(EditError::FirstStep),
            Edit::Remove(_) => {
                self.header.is_altered |= !matches!(self.steps.remove(index).action, Action::Check(_));
                self.crash.take_if(|_| is_last);
            }
            Edit::CheckAfter(_, check) => self.steps.insert(index + 1, self.check_after(index, check)?),
        }
        self.note_edit(&typed);
        Ok(())
    }

    /// Replaces all steps. It keeps the crash, and the streams with their times.
    pub fn replace_steps(&mut self, steps: Vec<Step>) {
        let typed = self.secrets_of_steps();
        (self.steps, self.header.is_altered) = (steps, true);
        self.note_edit(&typed);
    }

    fn secrets_of_steps(&self) -> BTreeSet<String> {
        Secrets::named_in(&serde_json::to_vec(&self.steps).expect("steps are plain data"))
    }

    /// Marks it as edited, and drops each secret that was `typed` in steps now gone, unless the saved data holds it.
    fn note_edit(&mut self, typed: &BTreeSet<String>) {
        let mut kept = self.secrets_of_steps();
        kept.extend(self.state.iter().flat_map(|state| state.secrets()).map(str::to_owned));
        self.header.secrets.retain(|name| kept.contains(name) || !typed.contains(name));
        self.is_edited = true;
    }

    fn check_after(&self, index: usize, check: Check) -> Result<Step, EditError> {
        let step = &self.steps[index];
        match step.after {
            Some(after) if !check.holds(&self.tree(after.screen)?) => {
                return Err(EditError::CheckFails(Box::new(check)));
            }
            None if !matches!(step.action, Action::Command(_) | Action::Check(_)) => return Err(EditError::NoScreen),
            _ => {}
        }
        let at = step.after.map_or(step.end(), |after| after.at).max(step.at);
        let at = self.steps.get(index + 1).map_or(at, |next| at.min(next.at));
        Ok(Step {
            before: step.after.map(|after| after.screen),
            after: step.after,
            ..Step::new(at, Action::Check(check))
        })
    }
}
