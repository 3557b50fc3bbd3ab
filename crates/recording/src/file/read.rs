//! Reads a `.retake` file, and checks all of it.

use std::io::{BufRead, Read};
use std::path::Path;

use super::EventLine;
use super::validate::{check_blobs, check_times};
use crate::archive::Archive;
use crate::error::{RecordingError, damaged, parse_json};
use crate::format::{EVENTS, HEADER, JOURNAL, Limits, MAX_ENTRY_BYTES, MAX_OBJECT_BYTES, STATE};
use crate::header::{StartState, parse_header};
use crate::recording::Recording;
use crate::state::AppState;
use crate::streams::{self, EventKind};

/// How many of the agent's notices are kept, and how much of each. An app can cause any number of them.
const MAX_NOTICES: usize = 100;
const MAX_NOTICE_CHARS: usize = 400;
/// The most steps in a recording: over one a second for a day. A step takes far more memory than its line does.
const MAX_STEPS: usize = 100_000;

impl Recording {
    /// Opens a `.retake` file, and checks all of it.
    pub fn open(path: &Path) -> Result<Self, RecordingError> {
        Self::open_with(path, &Limits::default())
    }

    /// Opens a `.retake` file under other limits than the default ones.
    pub fn open_with(path: &Path, limits: &Limits) -> Result<Self, RecordingError> {
        read(path, limits).map(|recording| recording.named_after(path))
    }
}

fn read(path: &Path, limits: &Limits) -> Result<Recording, RecordingError> {
    let archive = Archive::open(path, limits)?;
    let mut recording = Recording::new(parse_header(&archive.entry(HEADER, MAX_OBJECT_BYTES)?)?, Vec::new());
    archive.stream(EVENTS, MAX_ENTRY_BYTES, |events| read_events(events, &mut recording))?;
    check_times(&recording)?;
    check_blobs(&recording.steps, &archive)?;
    archive.stream(JOURNAL, MAX_ENTRY_BYTES, |_| Ok(()))?;
    if recording.header.start == StartState::Saved {
        let state = archive.entry(STATE, AppState::MAX_BYTES)?;
        recording.state = Some(AppState::new(state).map_err(|error| damaged(STATE, error))?);
    }
    if recording.header.streams {
        summarize_streams(&archive, &mut recording)?;
    }
    Ok(Recording { archive: Some(archive), ..recording })
}

fn read_events(events: &mut dyn BufRead, recording: &mut Recording) -> Result<(), RecordingError> {
    let (mut line, mut ended) = (Vec::new(), false);
    for number in 1_u64.. {
        line.clear();
        let length = events.take(MAX_OBJECT_BYTES + 1).read_until(b'\n', &mut line);
        let place = || format!("{EVENTS} line {number}");
        match length.map_err(|error| damaged(EVENTS, error))? as u64 {
            0 => break,
            length if length > MAX_OBJECT_BYTES => {
                return Err(damaged(&place(), format!("it is longer than {MAX_OBJECT_BYTES} bytes")));
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => {}
        }
        match parse_json(&place(), line.trim_ascii_end())? {
            _ if ended => return Err(damaged(&place(), "it follows the end")),
            EventLine::Step(_) if recording.steps.len() == MAX_STEPS => {
                return Err(damaged(EVENTS, format!("it has more than {MAX_STEPS} steps")));
            }
            EventLine::Step(step) => recording.steps.push(step),
            EventLine::Crash(crash) => recording.crash = Some(crash),
            EventLine::End { complete } => (recording.complete, ended) = (complete, true),
        }
    }
    if ended { Ok(()) } else { Err(damaged(EVENTS, "it is cut off")) }
}

/// Counts the events of each stream, and collects the notices among them.
fn summarize_streams(archive: &Archive, recording: &mut Recording) -> Result<(), RecordingError> {
    archive.streams(&mut |event| {
        match event.kind {
            EventKind::Notice if recording.notices.len() < MAX_NOTICES => {
                recording.notices.extend([event.key.chars().take(MAX_NOTICE_CHARS).collect()])
            }
            EventKind::Notice | EventKind::Response | EventKind::Body | EventKind::Sent => {}
            EventKind::Answer if event.stream == "network" => {}
            _ if streams::STREAMS.contains(&event.stream.as_str()) || event.kind == EventKind::Turn => {
                *recording
                    .streams
                    .entry(if event.kind == EventKind::Turn { "schedule".to_owned() } else { event.stream })
                    .or_default() += 1;
            }
            _ => {}
        }
        Ok(())
    })
}
