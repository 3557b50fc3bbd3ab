//! Writes what a device reports into a recording's draft.

use retake_device::{Event, Frame};
use retake_recording::journal::Observation;
use retake_recording::streams::BodyDecoder;
use retake_recording::{Draft, Secrets, Tree};
use retake_verdict::Outputs;

use crate::error::SessionResult;
use crate::unjournaled::UnjournaledEdit;

/// The draft of a session that is being recorded, with what must be remembered between the device's events.
pub(crate) struct JournalWriter {
    pub draft: Draft,
    /// The latest edit of text, until the agent has journaled it or the screen has settled.
    pub unjournaled: Option<UnjournaledEdit>,
    /// Decodes the bodies of requests, on which a flow may assert.
    requests: BodyDecoder,
}

impl JournalWriter {
    pub fn new(draft: Draft) -> Self {
        Self { draft, unjournaled: None, requests: BodyDecoder::default() }
    }

    /// Writes the events of one call to the device. `has_died` says that the app's process ended during that call.
    pub fn write_events(&mut self, events: Vec<Event>, has_died: bool, outputs: &mut Outputs) -> SessionResult<()> {
        let mut streamed = Vec::new();
        for event in events {
            match event {
                Event::Journal(entry) => {
                    self.unjournaled.take_if(|_| matches!(entry.observation, Observation::Text { .. }));
                    self.draft.observe(entry)?;
                }
                Event::Stream(event) => {
                    outputs.note_recorded(&event, 0, &mut self.requests, &Secrets::default());
                    streamed.push(event);
                }
                _ => {}
            }
        }
        self.unjournaled.take_if(|_| has_died).map(|edit| edit.write(&mut self.draft)).transpose()?;
        Ok(self.draft.stream(streamed)?)
    }

    /// Writes a settled screen as the outcome of the latest step.
    pub fn write_settled(&mut self, time: u64, tree: &Tree, frame: Option<Frame>) -> SessionResult<()> {
        self.unjournaled = None;
        Ok(self.draft.settled(time, tree, frame)?)
    }
}
