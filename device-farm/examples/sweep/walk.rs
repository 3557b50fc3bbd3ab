//! Random taps, text, scrolls, Back and turns. An app that leaves the screen or dies is started again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use retake_device::{DeviceChange, DeviceError, Frame, Input, LaunchOptions, Orientation, Profile, TimedInput};
use retake_device_farm::Farm;
use retake_recording::Tree;
use retake_recording::journal::{Phase, Pointer, Touch};

use crate::{Arguments, Failure, Trial, name_of, sheet, verdict};

const FRAMES: u32 = 5;
const APPS_ON_A_SHEET: usize = 7;
const TEXTS: [&str; 4] = ["7", "42", "hello", "Grüße 世界"];
/// An app that ends this much more often than it takes a step cannot be started.
const MAX_FAILED_STARTS: u32 = 2;

#[derive(Default)]
struct Walked {
    steps: u32,
    activities: BTreeSet<String>,
    ends: BTreeMap<String, u32>,
    frames: Vec<Option<Frame>>,
}

pub fn sweep(farm: &Farm, arguments: &Arguments) -> Result<(), Failure> {
    let pairs: Vec<_> =
        arguments.apks.iter().flat_map(|apk| arguments.devices.iter().map(move |it| (apk, it))).collect();
    let walks = pairs.par_iter().with_max_len(1).map(|(apk, profile)| walk(farm, apk, profile, arguments));
    let walks = walks.collect::<Result<Vec<_>, _>>()?;
    println!("| App | Device | Steps | Activities | The process ended |\n|---|---|---|---|---|");
    for ((apk, profile), Walked { steps, activities, ends, .. }) in pairs.iter().zip(&walks) {
        let ends: Vec<_> = ends.iter().map(|(how, times)| format!("{times}× {how}")).collect();
        println!("| {} | {profile} | {steps} | {} | {} |", name_of(apk), activities.len(), ends.join("; "));
    }
    let cells: Vec<_> = walks.into_iter().flat_map(|walked| walked.frames).collect();
    let columns = arguments.devices.len() * FRAMES as usize;
    for (page, cells) in cells.chunks(columns * APPS_ON_A_SHEET).enumerate() {
        sheet::write(&arguments.out.join(format!("sheet-{}.png", page + 1)), columns, cells)?;
    }
    Ok(())
}

fn walk(farm: &Farm, apk: &Path, profile: &Profile, arguments: &Arguments) -> Result<Walked, Failure> {
    let mut trial = Trial::start(farm, apk, profile, &arguments.out.join(format!("{}-{profile}.log", name_of(apk))))?;
    let (mut dice, mut walked) = (Dice(arguments.seed), Walked::default());
    while walked.steps < arguments.steps && walked.ends.values().sum::<u32>() < walked.steps + MAX_FAILED_STARTS {
        match step(&mut trial, &mut dice, &mut walked, arguments.steps) {
            Ok(done) => trial.note(&done)?,
            Err(error) => {
                trial.note(&format!("{error}"))?;
                *walked.ends.entry(verdict(&error)).or_default() += 1;
            }
        }
    }
    walked.frames.resize(FRAMES as usize, None);
    Ok(walked)
}

fn step(trial: &mut Trial, dice: &mut Dice, walked: &mut Walked, steps: u32) -> Result<String, DeviceError> {
    let screen = match trial.device.screen() {
        Ok(screen) if screen.activity.is_some() => screen,
        _ => {
            trial.device.launch(&LaunchOptions::default())?;
            trial.settle()?;
            trial.device.screen()?
        }
    };
    let tree = Tree::new(screen).map_err(|error| DeviceError::Fault(error.to_string()))?;
    walked.activities.extend(tree.activity.clone());
    if walked.steps * FRAMES >= walked.frames.len() as u32 * steps && !tree.windows.is_empty() {
        walked.frames.push(Some(sheet::shrink(&trial.device.frame()?)));
    }
    walked.steps += 1;
    let done = act(trial, dice, &tree)?;
    trial.settle()?;
    // This is where a view that the device cannot draw comes to light.
    trial.device.screen().map(|_| done)
}

fn act(trial: &mut Trial, dice: &mut Dice, tree: &Tree) -> Result<String, DeviceError> {
    let at_once = |input| vec![TimedInput { after: 0, input }];
    let in_reach = |at| Some((at, tree.shown(at)?.intersection(tree.touchable())?));
    let targets: Vec<_> = tree.open_nodes().filter(|&at| tree.takes_taps(at)).filter_map(in_reach).collect();
    let mut anywhere = || (dice.below(tree.width as usize) as f32, dice.below(tree.height as usize) as f32);
    let (from, to) = (anywhere(), anywhere());
    let (done, batch) = match dice.below(100) {
        0..4 => {
            let orientation = if tree.width > tree.height { Orientation::Portrait } else { Orientation::Landscape };
            return trial
                .device
                .configure(&DeviceChange::Rotate { orientation })
                .map(|()| format!("turn to {orientation:?}"));
        }
        4..15 => ("Back".to_owned(), at_once(Input::Back)),
        15..30 => (format!("swipe from {from:?} to {to:?}"), stroke(from, to, 6, 16)),
        30..55 if tree.open_nodes().any(|at| tree[at].editable && tree[at].focused) => {
            let text = TEXTS[dice.below(TEXTS.len())];
            (format!("type {text}"), at_once(Input::Type { text: text.to_owned() }))
        }
        roll @ ..97 if !targets.is_empty() => {
            let (at, area) = targets[dice.below(targets.len())];
            let label = tree.named_by(at).first().and_then(|&inner| tree[inner].label()).unwrap_or(&tree[at].class);
            let hold = if roll >= 92 { 800 } else { 48 };
            (format!("press {label:?} for {hold} ms"), stroke(area.center(), area.center(), 0, hold))
        }
        _ => (format!("tap {from:?}"), stroke(from, from, 0, 48)),
    };
    match trial.device.send(&batch) {
        Err(DeviceError::Refused(why)) => Ok(format!("{done}: {why}")),
        result => result.map(|()| done),
    }
}

fn stroke(from: (f32, f32), to: (f32, f32), moves: u16, interval: u64) -> Vec<TimedInput> {
    let touch = |index: u16| {
        let phase = if index == 0 {
            Phase::Down
        } else if index > moves {
            Phase::Up
        } else {
            Phase::Move
        };
        let part = f32::from(index) / f32::from(moves + 1);
        let pointers = vec![Pointer { id: 0, x: from.0 + (to.0 - from.0) * part, y: from.1 + (to.1 - from.1) * part }];
        TimedInput { after: u64::from(index) * interval, input: Input::Touch(Touch { phase, pointer: 0, pointers }) }
    };
    (0..=moves + 1).map(touch).collect()
}

/// A linear congruential generator, so that a seed means the same walk in every release.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound.max(1)
    }
}
