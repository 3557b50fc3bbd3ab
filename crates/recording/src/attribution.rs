//! Tells which step each event of the streams came after.

use crate::error::RecordingError;
use crate::recording::Recording;
use crate::step::{Action, Step};
use crate::streams::{EventKind, StreamEvent};

impl Recording {
    /// Reads the streams from first to last, each event with the index of its step.
    pub fn each_event_by_step(
        &self,
        mut visit: impl FnMut(StreamEvent, usize) -> Result<(), RecordingError>,
    ) -> Result<(), RecordingError> {
        let mut cursor = StepCursor { steps: &self.steps, step: 0, acts: 0 };
        self.each_event(|event| {
            let step = cursor.advance(&event);
            visit(event, step)
        })
    }
}

/// Follows the steps as the events go by. A check does nothing to the app, so nothing follows one.
struct StepCursor<'a> {
    steps: &'a [Step],
    step: usize,
    acts: usize,
}

impl StepCursor<'_> {
    fn advance(&mut self, event: &StreamEvent) -> usize {
        let is_first_launch = event.kind == EventKind::Act && self.acts == 0;
        self.acts += usize::from(event.kind == EventKind::Act);
        for (index, next) in self.steps.iter().enumerate().skip(self.step + 1).filter(|_| !is_first_launch) {
            let at = next.at as i64;
            match next.action {
                Action::Check(_) if event.at >= at => {}
                // Its time is when it was done, so only its mark tells when it began.
                Action::System(_) if event.kind == EventKind::Act && event.at <= at => {
                    self.step = index;
                    break;
                }
                Action::Check(_) => break,
                _ if event.at > at => self.step = index,
                // In the instant of an input, what a source pushed came before it and what the app asked came after.
                _ if event.at == at && event.kind != EventKind::Push && !matches!(next.action, Action::System(_)) => {
                    self.step = index
                }
                _ => break,
            }
        }
        self.step
    }
}
