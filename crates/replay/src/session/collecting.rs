//! Passes what a replay does and sees to its [`ArtifactCollector`]. None of this has an effect in another mode.

use std::sync::Arc;

use retake_device::{Input, TimedInput};
use retake_report::Adaptation;
use retake_verdict::TracedInput;

use super::{DeviceSession, Mode};
use crate::collector::{ArtifactCollector, Screenshot};
use crate::error::SessionResult;

impl DeviceSession<'_> {
    /// Starts to replay, collecting for the trace and the report.
    pub(crate) fn start_collecting(&mut self, collector: ArtifactCollector) {
        self.mode = Mode::Replaying(Box::new(collector));
    }

    /// Ends the replay, and gives what was collected.
    pub(crate) fn finish_collecting(&mut self) -> Option<ArtifactCollector> {
        match std::mem::take(&mut self.mode) {
            Mode::Replaying(collector) => Some(*collector),
            other => {
                self.mode = other;
                None
            }
        }
    }

    pub(crate) fn collector(&self) -> Option<&ArtifactCollector> {
        if let Mode::Replaying(collector) = &self.mode { Some(collector) } else { None }
    }

    pub(crate) fn collector_mut(&mut self) -> Option<&mut ArtifactCollector> {
        self.mode.collector_mut()
    }

    /// Keeps the screen as it is now, redacted, for [`Self::screenshot`].
    pub fn take_screenshot(&mut self) -> SessionResult<()> {
        let tree = self.read_tree()?;
        // In simulated time a screen is read anew only once something has happened.
        if self.screenshot().is_some_and(|screenshot| Arc::ptr_eq(&screenshot.tree, &tree)) {
            return Ok(());
        }
        if let (Some(mut frame), Some(collector)) = (self.frame()?, self.mode.collector_mut()) {
            self.redactor.frame(&mut frame, &tree);
            collector.screenshot = Some(Screenshot { frame: Arc::new(frame), tree });
        }
        Ok(())
    }

    /// The latest screenshot that was kept.
    pub(crate) fn screenshot(&self) -> Option<&Screenshot> {
        self.collector()?.screenshot.as_ref()
    }

    /// Whether the app has drawn a random number that the recording lacks.
    pub(crate) fn has_fresh_random(&self) -> bool {
        self.collector().is_some_and(|collector| collector.timeline.has_fresh_random)
    }

    /// Notes a move that the step did not ask for, in any mode. One that repeats the last is noted once.
    pub fn note_adaptation(&mut self, kind: &str, description: String) {
        if self.adaptations.last().is_none_or(|last| last.description != description) {
            self.adaptations.push(Adaptation { kind: kind.to_owned(), description });
        }
    }

    /// Adds an input to the trace, in words.
    pub(super) fn trace_input(&mut self, what: String) -> SessionResult<()> {
        if !self.is_speculating {
            self.end_speculation()?;
        }
        let (at_ms, is_speculative) = (self.now(), self.is_speculating);
        if let Some(collector) = self.mode.collector_mut() {
            collector.timeline.is_speculating = is_speculative;
            collector.inputs.push(TracedInput { at_ms, what, is_speculative });
        }
        Ok(())
    }

    /// Notes what speculative moves have stored, before anything else can.
    pub(crate) fn end_speculation(&mut self) -> SessionResult<()> {
        self.is_speculating = false;
        if self.collector().is_some_and(|collector| collector.timeline.is_speculating) {
            self.read_storage(false)?;
        }
        self.collector_mut().into_iter().for_each(|collector| collector.timeline.is_speculating = false);
        Ok(())
    }

    /// Notes the text and the keys of a batch that is about to be given, which a share link hides.
    pub(super) fn collect_entered_text(&mut self, batch: &[TimedInput]) {
        if let Some(collector) = self.mode.collector_mut() {
            collector.note_entered_text(batch, &self.latest, &mut self.redactor);
        }
    }

    /// Notes the fingers' paths in a step's own gesture, with the screen that it begins on.
    pub(super) fn collect_touches(&mut self, batch: &[TimedInput]) -> SessionResult<()> {
        let is_touch = batch.iter().any(|timed| matches!(timed.input, Input::Touch(_)));
        // On a real clock, taking a frame would upset the timing.
        if is_touch && self.is_simulated() && self.collector().is_some_and(|collector| !collector.is_verdict_only) {
            if self.screenshot().is_none_or(|screenshot| screenshot.tree.screen() != self.latest.screen()) {
                self.take_screenshot()?;
            }
            self.collector_mut().into_iter().for_each(|collector| collector.note_touches(batch));
        }
        Ok(())
    }
}
