//! Reads the screen of a session's device: its tree and its frames.

use std::sync::Arc;

use retake_device::{DeviceError, Frame, Interaction, InteractionResult};
use retake_recording::{Screen, Tree};

use super::DeviceSession;
use crate::error::SessionResult;

impl DeviceSession<'_> {
    /// Gives the screen as it is now, redacted. An app that has ended its process shows an empty one.
    pub fn read_tree(&mut self) -> SessionResult<Arc<Tree>> {
        if !(self.is_current && self.is_simulated()) {
            let screen = self.call(|device| device.screen())?.unwrap_or_default();
            self.set_screen(screen)?;
        }
        Ok(Arc::clone(&self.latest))
    }

    /// Has the agent do an interaction and wait for the app to settle. The result's screen moves to `latest`, and while
    /// recording becomes the outcome of the latest step.
    pub fn interact(&mut self, interaction: &Interaction) -> SessionResult<InteractionResult> {
        let mut result = self.call(|device| device.interact(interaction))?.unwrap_or_default();
        self.set_screen(std::mem::take(&mut result.screen))?;
        self.is_recording().then(|| self.note_settled()).transpose()?;
        Ok(result)
    }

    fn set_screen(&mut self, mut screen: Screen) -> SessionResult<()> {
        self.redactor_mut().learn_screen(&screen);
        self.redactor().live_screen(&mut screen);
        self.latest = Arc::new(Tree::new(screen).map_err(|error| DeviceError::Fault(error.to_string()))?);
        self.is_current = true;
        self.mode.collector_mut().into_iter().for_each(|collector| collector.entries.note_screen(&self.latest));
        Ok(())
    }

    /// Takes a frame, with nothing covered.
    pub fn frame(&mut self) -> SessionResult<Option<Frame>> {
        let was_current = self.is_current;
        let frame = self.call(|device| device.frame())?;
        self.is_current = was_current && frame.is_some();
        Ok(frame)
    }

    /// Takes a frame that may be stored, with its sides divided by `shrink`.
    pub fn redacted_preview(&mut self, shrink: u32) -> SessionResult<Option<Frame>> {
        if !self.redactor().has_learnt() && self.redactor().secrets().is_empty() {
            return self.preview(shrink);
        }
        let (tree, mut frame) = (self.read_tree()?, self.frame()?);
        frame.iter_mut().for_each(|frame| self.redactor().frame(frame, &tree));
        Ok(frame.map(|frame| frame.within(frame.width().max(frame.height()).div_ceil(shrink))))
    }

    /// Takes a frame for the person who is recording, with nothing covered.
    pub fn preview(&mut self, shrink: u32) -> SessionResult<Option<Frame>> {
        self.call(|device| device.preview(shrink))
    }
}
