//! Turns what a tester's phone uploads into a recording.
//!
//! An upload is what the agent wrote down while a tester recorded with no host: its messages in their usual framing,
//! among some that say what a host would have known. Rewritten apps keep sending it, so each version stays.

#[cfg(test)]
mod golden_tests;

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use retake_device::protocol::{self, AgentEvent};
use retake_device::wire::{self, Message};
use retake_recording::journal::Observation;
use retake_recording::state::AppState;
use retake_recording::step::SystemAction;
use retake_recording::streams::{EventKind, StreamEvent};
use retake_recording::{AppIdentity, Clock, DeviceInfo, Draft, Header, Recording, RecordingError, Screen, Secrets};
use retake_screen::Frame;
use serde::Deserialize;

/// The newest version of the upload format.
pub const VERSION: u32 = 1;

/// The reason why an upload cannot be made into a recording.
#[derive(Debug, thiserror::Error)]
pub enum UploadError {
    #[error("this is no recording of a tester's: {0}")]
    Unreadable(String),
    #[error(transparent)]
    Recording(#[from] RecordingError),
}

impl From<io::Error> for UploadError {
    fn from(error: io::Error) -> Self {
        RecordingError::from(error).into()
    }
}

/// A message in which the agent notes what a host would have known by itself.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum HostMessage {
    /// The first message. Its blob is the app's data, unless that is empty.
    Begin {
        version: u32,
        device: DeviceInfo,
        clock: Clock,
    },
    /// The host would have begun a system action.
    Act {
        time: u64,
    },
    System {
        time: u64,
        act: SystemAction,
    },
    /// The screen has settled after a step. Its blob is a PNG, or empty.
    Settled {
        time: u64,
        screen: Screen,
    },
    End,
}

/// Writes an upload as the recording `out`, with `folder` as room to work in. One that was cut off is incomplete.
pub fn seal(mut upload: impl Read, app: AppIdentity, folder: &Path, out: &Path) -> Result<Recording, UploadError> {
    let first = wire::read(&mut upload).map_err(unreadable)?;
    let Ok(HostMessage::Begin { version: 1..=VERSION, device, clock }) = serde_json::from_slice(&first.json) else {
        return Err(unreadable("it does not begin as one, or a later Retake rewrote the app"));
    };
    let (folder, mut now) = (folder.join("draft"), clock.uptime);
    let header = Header { app, device: Some(device), clock: Some(clock), streams: true, ..Header::default() };
    let mut draft = Draft::create(&folder, &header, Secrets::default())?;
    if !first.blob.is_empty() {
        draft.start_from(&AppState::new(first.blob).map_err(unreadable)?)?;
    }
    let is_complete = loop {
        match wire::read(&mut upload) {
            Ok(message) => {
                if !add(&mut draft, message, &mut now)? {
                    break true;
                }
            }
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => break false,
            Err(error) => return Err(unreadable(error)),
        }
    };
    draft.end(is_complete)?;
    Ok(Draft::seal(&folder, out)?)
}

/// Adds one message to the draft. Returns false once the recording has come to its end.
fn add(draft: &mut Draft, Message { json, blob, .. }: Message, now: &mut u64) -> Result<bool, UploadError> {
    match serde_json::from_slice(&json) {
        Ok(AgentEvent::Journal { entry }) => {
            if let Observation::Screen { screen } = &entry.observation {
                screen.validate().map_err(unreadable)?;
            }
            *now = entry.time.max(*now);
            draft.observe(entry)?;
        }
        Ok(AgentEvent::Stream(event)) => draft.stream([StreamEvent { bytes: blob, ..event }])?,
        Ok(AgentEvent::Crash { crash, time }) => return Ok(draft.crashed(time.max(*now), &crash).map(|()| false)?),
        Ok(AgentEvent::Hello { newest, .. }) if newest < protocol::PASSWORDS_SINCE => draft.expect_bullets()?,
        Ok(AgentEvent::Hello { .. }) => {}
        Ok(AgentEvent::Fault { detail }) => return Err(unreadable(detail)),
        Err(_) => match serde_json::from_slice(&json).map_err(unreadable)? {
            HostMessage::Act { time } => {
                draft.stream([StreamEvent::new(time.cast_signed(), "process", EventKind::Act)])?
            }
            HostMessage::System { time, act } => draft.system(time, &act)?,
            HostMessage::Settled { time, screen } => {
                screen.validate().map_err(unreadable)?;
                draft.settled(time, &screen, Frame::from_png(&blob))?;
            }
            HostMessage::End => return Ok(false),
            HostMessage::Begin { .. } => return Err(unreadable("it begins twice")),
        },
    }
    Ok(true)
}

fn unreadable(why: impl ToString) -> UploadError {
    UploadError::Unreadable(why.to_string())
}
