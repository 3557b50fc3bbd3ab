//! Gives targets to the steps of a script that have only coordinates, by playing it where those are right.

use std::path::Path;

use retake_device::Device;
use retake_recording::flow::{Command, Op, TouchLocation};
use retake_recording::{Action, AppIdentity, Recording, Step, StepFollower};
use retake_replay::Player;

use crate::record::{RecordError, RecordOptions, record_with};

/// Whether a script has a step with only coordinates.
pub fn lacks_targets(script: &Recording) -> bool {
    script.to_flow().is_some_and(|flow| flow.commands.iter().any(has_only_coordinates))
}

/// The same steps, of which each that had only coordinates and touched one view is now a recorded one.
/// Its screens are in `file`. `None` if the script cannot be played to its end on this device.
pub fn with_targets(
    device: &mut dyn Device,
    app: &AppIdentity,
    script: &Recording,
    options: &RecordOptions,
    file: &Path,
) -> Result<Option<Recording>, RecordError> {
    let Some(flow) = script.to_flow() else { return Ok(None) };
    // How many steps had been recorded before each command.
    let mut counts = Vec::new();
    let played = record_with(device, app, options, file, |session| {
        let (mut player, mut so_far) = (Player::default(), StepFollower::default());
        for (index, command) in flow.commands.iter().enumerate() {
            counts.push(session.draft().map_or(Ok(0), |draft| so_far.read(draft).map(|steps| steps.len()))?);
            player.play(session, command, flow.commands.get(index + 1).and_then(|next| next.at))?;
        }
        Ok(())
    });
    if let Err(RecordError::Diverged { .. }) = played {
        return Ok(None);
    }
    let mut recording = played.and_then(|_| Ok(Recording::open(file)?))?;
    counts.push(recording.steps.len());
    let made = |index: usize| counts.get(index..index + 2).map(|ends| ends[0]..ends[1]);
    let mut at = 0;
    let mut best = |(index, step): (usize, &Step)| {
        // Two taps that became one double tap stay as they were.
        let is_alone = made(index + 1).is_none_or(|next| !next.is_empty() || !is_tap(&flow.commands[index + 1]));
        let own = made(index).and_then(|range| recording.steps.get(range)).unwrap_or_default();
        at = own.first().map_or(at, |first| first.at);
        match own {
            [one] if is_alone && one.target.is_some() && has_only_coordinates(&flow.commands[index]) => one.clone(),
            _ => Step { at, action: untimed(&step.action), ..step.clone() },
        }
    };
    recording.steps = script.steps.iter().enumerate().map(&mut best).collect();
    recording.crash = recording.crash.take().filter(|_| script.crash.is_some()).or(script.crash.clone());
    recording.name.clone_from(&script.name);
    // It is still a script, whose app meets the world as it is.
    recording.header.streams = false;
    Ok(Some(recording))
}

/// Takes a command's time away. A script's times count from its start, which no longer holds once a step before it has
/// been adapted.
fn untimed(action: &Action) -> Action {
    match action {
        Action::Command(command) => Action::Command(Box::new(Command { at: None, ..(**command).clone() })),
        action => action.clone(),
    }
}

fn is_tap(command: &Command) -> bool {
    matches!(command.op, Op::Tap { .. } | Op::Gesture { .. })
}

fn has_only_coordinates(command: &Command) -> bool {
    let is_bare = |place: &TouchLocation| place.selector.is_none() && place.point.is_some();
    !command.optional
        && match &command.op {
            Op::Tap { place, .. } | Op::LongPress { place, .. } | Op::Swipe { from: place, .. } => is_bare(place),
            op => matches!(op, Op::Gesture { .. }),
        }
}
