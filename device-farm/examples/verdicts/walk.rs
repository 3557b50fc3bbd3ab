//! Records a seeded walk: taps, typing, scrolls and Back, as a person who does not know the app might give them.

use std::path::{Path, PathBuf};

use retake_device_farm::PreparedApp;
use retake_record::{Driver, RecordOptions, Recorded, record_driven, scroll_stroke, touch_point};
use retake_recording::flow::{Command, Length, Op, Point, SourceLocation, SwipeEnd, TouchLocation};
use retake_recording::{Flow, Recording, Secrets, Tree};
use retake_replay::{Calibration, SessionResult};

use crate::{Failure, Lab, PHONE, TABLET, name_of};

const ACTIONS: usize = 12;
/// A walk that meets a crash or a gap of the device is cut short before that, unless fewer actions than this are left.
const LEAST_ACTIONS: usize = 4;
/// Every so many seeds, the walk is made on the tablet.
const TABLET_EVERY: u64 = 3;
const TEXTS: [&str; 5] = ["7", "42", "hello", "Blue kettle", "Grüße"];
const SWIPE_MS: u64 = 400;

/// Opens the walk with this seed, which is recorded and calibrated first if need be.
pub fn recording(lab: &Lab, apk: &Path, app: &PreparedApp, seed: u64) -> Result<Recording, Failure> {
    let file = lab.out.join(format!("{}-{seed}.retake", name_of(apk)));
    if !file.exists() {
        // A run that is stopped must leave no walk behind that is not yet calibrated.
        let folder = tempfile::tempdir_in(&lab.out)?;
        let new = folder.path().join("walk.retake");
        let recorded = record(lab, app, seed, &new)?;
        if let Some(Calibration::Failed(why)) =
            lab.farm.calibrate(app, [&new, &new], &recorded.known_secrets, &lab.cancel)?
        {
            println!("{} does not replay: {why}", file.display());
        }
        std::fs::rename(new, &file)?;
    }
    Ok(Recording::open(&file)?)
}

fn record(lab: &Lab, app: &PreparedApp, seed: u64, file: &PathBuf) -> Result<Recorded, Failure> {
    let (profile, mut actions) = (if seed.is_multiple_of(TABLET_EVERY) { TABLET } else { PHONE }.parse()?, ACTIONS);
    loop {
        let (mut device, mut done) = (lab.farm.device(app, &profile, &lab.cancel)?, 0);
        let options = RecordOptions { secrets: Secrets::default(), ..RecordOptions::default() };
        let result = record_driven(device.as_mut(), &app.identity, &options, file, |driver| {
            let mut random = fastrand::Rng::with_seed(seed);
            driver.play(&Flow::only_a_launch())?;
            (0..actions).try_for_each(|_| act(driver, &mut random).map(|()| done += 1))
        });
        std::fs::remove_file(file.with_extension("incomplete.retake")).ok();
        let why = match result {
            Ok(recorded) if recorded.crash.is_none() => return Ok(recorded),
            Ok(Recorded { crash, .. }) => crash.map(|crash| crash.exception).unwrap_or_default(),
            Err(error) => error.to_string(),
        };
        std::fs::remove_file(file).ok();
        actions = done.min(actions - 1);
        if actions < LEAST_ACTIONS {
            return Err(format!("its walk ends after {done} actions: {why}").into());
        }
    }
}

fn act(driver: &mut Driver, random: &mut fastrand::Rng) -> SessionResult<()> {
    let tree = driver.tree();
    if tree.activity.is_none() {
        return driver.play(&Flow::only_a_launch());
    }
    driver.play(&Flow {
        commands: vec![Command::new(SourceLocation::default(), choose(&tree, random))],
        ..Flow::default()
    })
}

fn choose(tree: &Tree, random: &mut fastrand::Rng) -> Op {
    let point = |(x, y): (f32, f32)| Point(Length::Pixels(x), Length::Pixels(y));
    let place = |at| TouchLocation { selector: None, point: Some(point(at)) };
    let targets: Vec<_> = tree
        .open_nodes()
        .filter(|&at| tree.takes_taps(at) && !tree[at].password)
        .filter_map(|at| touch_point(tree, at))
        .collect();
    let ways = tree.open_nodes().flat_map(|at| tree[at].scrolls.iter().map(move |&side| (at, side)));
    let strokes: Vec<_> = ways.filter_map(|(at, side)| scroll_stroke(tree, at, side)).collect();
    let field = tree.open_nodes().map(|at| &tree[at]).find(|node| node.editable && node.focused && !node.password);
    match (random.u32(..100), random.choice(&targets), random.choice(&strokes)) {
        (..60, ..)
            if field.is_some_and(|field| {
                tree.keyboard.is_some() && field.text.as_ref().is_none_or(|text| text.len() < 3)
            }) =>
        {
            Op::Type { text: TEXTS[random.usize(..TEXTS.len())].to_owned() }
        }
        (60..75, _, Some(&(from, to))) => {
            Op::Swipe { from: place(from), to: SwipeEnd::Point(point(to)), duration: SWIPE_MS }
        }
        (..90, Some(&at), _) => Op::Tap { place: place(at), count: 1, pause: 0 },
        _ => Op::Back,
    }
}
