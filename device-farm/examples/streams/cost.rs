//! Gives a warm device a recording's raw input again and again, with more and more of the agent at work.

use std::path::Path;

use retake_device::{Cancel, Device, Input, LaunchOptions, StreamConfig, StreamPlan, TimedInput, Until};
use retake_device_farm::Farm;
use retake_recording::{Action, Recording, Step};

use crate::{Failure, usage};

const WARM_UP_ROUNDS: usize = 3;

pub fn measure(farm: &Farm, apk: &Path, recording: &Path, rounds: usize) -> Result<(), Failure> {
    let (app, recording) = (farm.prepare(apk, &farm.user_key()?)?, Recording::open(recording)?);
    let profile = recording.header.device.as_ref().ok_or("it is a script")?.name.parse()?;
    let hooks = StreamPlan { record: true, observe: true, private_names: "password", ..StreamPlan::default() };
    let (folder, plans) =
        (tempfile::tempdir()?, [None, Some(hooks.clone()), Some(StreamPlan { snapshots: true, ..hooks })]);
    let mut all = Vec::new();
    for round in 0..WARM_UP_ROUNDS + rounds {
        let mut nanos = [[0.0; 2]; 3];
        // Each takes its turn at going first, since a JVM gets faster as it goes.
        for which in (0..3).map(|turn| (turn + round) % 3) {
            let mut device = farm.device(&app, &profile, &Cancel::default())?;
            plans[which]
                .clone()
                .map(|plan| device.configure_streams(&StreamConfig { folder: folder.path().to_owned(), plan }))
                .transpose()?;
            let before = usage::processor_nanos();
            device.launch(&LaunchOptions::default())?;
            let launched = usage::processor_nanos();
            play(device.as_mut(), &recording, which == 2)?;
            let ended = usage::processor_nanos();
            nanos[which] = [before, launched].map(|since| ended.saturating_sub(since) as f64);
        }
        all.extend((round >= WARM_UP_ROUNDS).then_some(nanos));
    }
    for (name, over) in [("Hooks", 1), ("Hooks and snapshots", 2)] {
        for (span, part) in ["in all", "after the launch"].into_iter().enumerate() {
            let mut ratios: Vec<f64> = all.iter().map(|nanos| nanos[over][span] / nanos[0][span]).collect();
            ratios.sort_by(f64::total_cmp);
            let [low, median, high] = [1, 2, 3].map(|quarter| ratios[(ratios.len() - 1) * quarter / 4]);
            println!("{name}, {part}: {median:.3} times the time with no hooks (quartiles {low:.3} and {high:.3})");
        }
    }
    Ok(())
}

fn play(device: &mut dyn Device, recording: &Recording, reads_screens: bool) -> Result<(), Failure> {
    let origin = device.now();
    for step in &recording.steps {
        device.advance(Until::Time { time: origin + step.at })?;
        if reads_screens {
            device.screen()?;
        }
        device.send(&input_of(step))?;
    }
    Ok(device.advance(Until::Settled { quiet: 400, limit: 3000 })?)
}

fn input_of(step: &Step) -> Vec<TimedInput> {
    let origin = step.target.as_ref().map(|target| target.on_display()).unwrap_or_default();
    let at_once = |input| vec![TimedInput { after: 0, input }];
    match step.action.clone() {
        Action::Gesture(gesture) => {
            let on_display = |mut touch: retake_recording::step::Timed<retake_recording::journal::Touch>| {
                touch
                    .value
                    .pointers
                    .iter_mut()
                    .for_each(|at| (at.x, at.y) = (at.x + origin.left as f32, at.y + origin.top as f32));
                TimedInput { after: touch.after, input: Input::Touch(touch.value) }
            };
            gesture.touches.into_iter().map(on_display).collect()
        }
        Action::Text { edits } => edits
            .into_iter()
            .map(|edit| TimedInput { after: edit.after, input: Input::SetText { text: edit.value.text } })
            .collect(),
        Action::Back => at_once(Input::Back),
        Action::HideKeyboard => at_once(Input::HideKeyboard),
        _ => Vec::new(),
    }
}
