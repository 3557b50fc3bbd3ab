//! The agent's protocol: JSON messages, some with a blob beside them. How they travel is each back end's own affair.
//!
//! The host asks one thing at a time. Whatever has an `event` field is no answer, and may come at any moment.

use retake_recording::Screen;
use retake_recording::journal::{Crash, Entry};
use retake_recording::world::{Feed, StreamEvent};
use retake_screen::DrawnText;
use serde::{Deserialize, Serialize};

use crate::{Act, Cue, DeviceError, TimedInput, Until};

/// The versions that this host speaks. An agent lives on in the APKs that it was put into, so old ones stay.
pub const VERSIONS: std::ops::RangeInclusive<u32> = 1..=4;
/// The first version that has cues, feeds and states.
pub const STREAMS_SINCE: u32 = 2;
/// The first version whose agent tells what password fields hold, and leaves all redacting to the host.
pub const PASSWORDS_SINCE: u32 = 4;

#[derive(Debug, Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request<'a> {
    Start {
        protocol: u32,
        record: bool,
    },
    Screen,
    Frame {
        shrink: u32,
    },
    Send {
        batch: &'a [TimedInput],
    },
    Advance(Until),
    /// From version 3 on.
    Act(&'a Act),
    Cue {
        cue: &'a Cue,
    },
    Feed {
        feed: &'a Feed,
    },
    /// The answer's blob is the state.
    SaveState,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// The device's uptime in milliseconds.
    pub time: u64,
    /// The uptime at which one of the app's windows last came, went or drew.
    pub changed: u64,
    pub screen: Option<Screen>,
    pub input_types: Vec<(usize, usize, i32)>,
    pub activities: Vec<String>,
    /// Of the frame in the blob.
    pub width: u32,
    pub height: u32,
    /// The blob is a PNG, and not RGBA rows.
    pub png: bool,
    /// How many times each row of the blob stands, one below the other. With none, each stands once.
    pub bands: Option<Vec<u32>>,
    /// Of the rows in `bands`.
    pub blue_first: bool,
    /// Of the frame in the blob, where the device knows it.
    pub text: Option<Vec<DrawnText>>,
    refused: Option<String>,
    over_limit: Option<String>,
    fault: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum AgentEvent {
    /// The first thing that an agent says, with the versions that it speaks.
    Hello {
        oldest: u32,
        newest: u32,
        /// Of the app's process. Zero from an old agent.
        #[serde(default)]
        pid: u32,
    },
    Journal {
        entry: Entry,
    },
    /// Its bytes are the blob.
    Stream(StreamEvent),
    Crash {
        crash: Crash,
        /// Zero from an old agent.
        #[serde(default)]
        time: u64,
    },
    /// The agent has missed something, so the journal cannot be trusted from here on.
    Fault {
        detail: String,
    },
}

impl Answer {
    pub fn error(&self) -> Option<DeviceError> {
        let refused = self.refused.clone().map(DeviceError::Refused);
        refused.or(self.over_limit.clone().map(DeviceError::OverLimit)).or(self.fault.clone().map(DeviceError::Fault))
    }
}

/// The newest version that both sides speak.
pub fn negotiate(oldest: u32, newest: u32) -> Result<u32, DeviceError> {
    let version = newest.min(*VERSIONS.end());
    if version >= oldest && VERSIONS.contains(&version) {
        Ok(version)
    } else {
        Err(DeviceError::Unsupported("the app was rewritten by a newer Retake; rewrite it with this one".to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Input;

    #[test]
    fn requests_are_what_agents_of_version_1_read() {
        let batch = [TimedInput { after: 5, input: Input::Type { text: "é".to_owned() } }];
        for (request, json) in [
            (Request::Send { batch: &batch }, r#"{"op":"send","batch":[{"after":5,"type":"type","text":"é"}]}"#),
            (Request::Advance(Until::Time { time: 9 }), r#"{"op":"advance","until":"time","time":9}"#),
        ] {
            assert_eq!(serde_json::to_string(&request).unwrap(), json);
        }
    }

    #[test]
    fn a_newer_agent_is_met_halfway_or_refused() {
        assert_eq!(negotiate(1, 7), Ok(4));
        assert!(matches!(negotiate(6, 7), Err(DeviceError::Unsupported(_))));
    }
}
