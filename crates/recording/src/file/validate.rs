//! Checks that the steps of a recording agree with one another and with its blobs.

use std::collections::{BTreeMap, BTreeSet};

use crate::archive::Archive;
use crate::blob::{BlobId, parse_screen};
use crate::command::Op;
use crate::error::{RecordingError, damaged};
use crate::format::EVENTS;
use crate::recording::Recording;
use crate::screen::NodeRef;
use crate::step::{Action, Step};

/// The longest recording. A replay waits out the recorded times, so they need a bound.
const MAX_DURATION_MS: u64 = 24 * 60 * 60 * 1000;

/// Checks that all times are in order, and within the longest duration.
pub(super) fn check_times(recording: &Recording) -> Result<(), RecordingError> {
    let mut latest = 0;
    for (index, step) in recording.steps.iter().enumerate() {
        let offsets: Vec<u64> = match &step.action {
            Action::Gesture(gesture) => gesture.touches.iter().map(|touch| touch.after).collect(),
            Action::Text { edits } => edits.iter().map(|edit| edit.after).collect(),
            Action::Keys { keys } => keys.iter().map(|key| key.after).collect(),
            Action::Command(command) => offsets_of(&command.op),
            _ => vec![0],
        };
        let end =
            step.at.saturating_add(offsets.last().copied().unwrap_or(0)).max(step.after.map_or(0, |after| after.at));
        if offsets.is_empty() || !offsets.is_sorted() || step.at < latest || end > MAX_DURATION_MS {
            return Err(damaged(
                &format!("step {}", index + 1),
                "its times are missing, out of order or past 24 hours",
            ));
        }
        latest = step.at;
    }
    match &recording.crash {
        Some(crash) if crash.at > MAX_DURATION_MS => Err(damaged("the crash", "its time is past 24 hours")),
        _ => Ok(()),
    }
}

fn offsets_of(op: &Op) -> Vec<u64> {
    match op {
        Op::Gesture { gesture, .. } => gesture.touches.iter().map(|touch| touch.after).collect(),
        Op::Keys { keys } => keys.iter().map(|key| key.after).collect(),
        _ => vec![0],
    }
}

/// Checks that every screen and frame is there and sound, and every target is a node of its screen.
pub(super) fn check_blobs(steps: &[Step], archive: &Archive) -> Result<(), RecordingError> {
    let mut screens: BTreeMap<BlobId, Vec<NodeRef>> =
        steps.iter().flat_map(Step::screens).map(|id| (id, vec![])).collect();
    for step in steps {
        let second = if let Action::Gesture(gesture) = &step.action { gesture.second.as_deref() } else { None };
        for target in step.target.iter().chain(second) {
            let before = step.before.ok_or_else(|| damaged(EVENTS, "a target has no screen"))?;
            screens.entry(before).or_default().push(target.node);
        }
    }
    for (id, targets) in screens {
        let screen = parse_screen(&archive.blob(id)?)?;
        if targets.iter().any(|&at| screen.node(at).is_none()) {
            return Err(damaged(EVENTS, "a target is not in its screen"));
        }
    }
    let frames: BTreeSet<BlobId> = steps.iter().filter_map(Step::frame).collect();
    frames.into_iter().try_for_each(|id| match archive.blob(id)?.starts_with(b"\x89PNG\r\n\x1a\n") {
        true => Ok(()),
        false => Err(damaged(&id.path(), "it is not a PNG")),
    })
}
