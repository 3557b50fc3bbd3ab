//! Actions a second in both modes, beside bare steps: taps that are sent straight to the same device.

use std::path::Path;
use std::time::Instant;

use retake_device::{Cancel, Device, Input, LaunchOptions, Profile, TimedInput, Until};
use retake_device_farm::Farm;
use retake_explore::{Decision, ExecutionMode, ExploreContext, ExploreOptions, Guide, explore};
use retake_recording::journal::{Phase, Pointer, Touch};
use retake_recording::{Screen, Tree};

use crate::Outcomes;

pub const HEADING: &str = "| App | Faithful | Approximate | Approximate taps | Bare steps | Approximate, taps against bare |\n\
    |---|--:|--:|--:|--:|--:|";

/// Chooses as a bare step does: a tap at random, or Back one time in six.
struct Tapper(fastrand::Rng);

impl Guide for Tapper {
    fn choose(&mut self, _: &Screen, actions: &[String]) -> Decision {
        let starting =
            |words: &str| (0..actions.len()).filter(|&at| actions[at].starts_with(words)).collect::<Vec<_>>();
        let taps = if self.0.u8(..6) == 0 { Vec::new() } else { starting("Tap ") };
        let chosen =
            [taps, starting("Press Back"), starting("Open the app")].into_iter().find_map(|it| self.0.choice(it));
        chosen.map_or(Decision::Restart, Decision::Action)
    }
}

/// Measures one app, as a row below [`HEADING`].
pub fn row(farm: &Farm, apk: &Path, actions: usize) -> Outcomes<String> {
    let (key, profile, cancel) = (farm.user_key()?, "pixel-8".parse::<Profile>()?, Cancel::default());
    let (app, out) = (farm.prepare(apk, &key)?, tempfile::tempdir()?);
    let device_factory = farm.search_devices(&app, &profile, Some(&key), &cancel);
    let rate = |mode, guide: Option<&mut dyn Guide>| -> Outcomes<f64> {
        let options = ExploreOptions { actions, mode, proves: false, ..ExploreOptions::default() };
        let subject = ExploreContext {
            device_factory: &device_factory,
            device: &profile.name,
            app: &app.report.app,
            identity: &app.identity,
            options: &options,
            out: out.path(),
            progress: &|_| {},
        };
        let tour = explore(subject, guide)?.devices.remove(0);
        Ok(tour.actions as f64 * 1000.0 / tour.exploring_ms as f64)
    };
    // Each side's first round only warms it.
    rate(ExecutionMode::Approximate, None)?;
    let (approximate, faithful) = (rate(ExecutionMode::Approximate, None)?, rate(ExecutionMode::Faithful, None)?);
    let taps = rate(ExecutionMode::Approximate, Some(&mut Tapper(fastrand::Rng::with_seed(1))))?;
    let mut device = farm.device(&app, &profile, &cancel)?;
    bare_rate(&mut *device, actions)?;
    let bare = bare_rate(&mut *device, actions)?;
    let against = format!("{bare:.0} | {:.2}, {:.2}", approximate / bare, taps / bare);
    let name = apk.file_stem().unwrap_or_default().display();
    Ok(format!("| {name} | {faithful:.0} | {approximate:.0} | {taps:.0} | {against} |"))
}

/// How long a bare step waits for the screen, in milliseconds: three frames with no change, and at most a second.
const SETTLED: Until = Until::Settled { quiet: 48, limit: 1000 };

/// Bare steps a second. Each reads the screen and taps at random or presses Back, and nothing is recorded or checked.
fn bare_rate(device: &mut dyn Device, actions: usize) -> Outcomes<f64> {
    let (mut random, began) = (fastrand::Rng::with_seed(1), Instant::now());
    for _ in 0..actions {
        // A step that finds the app closed or crashed opens it again.
        if bare_step(device, &mut random).is_none() {
            device.launch(&LaunchOptions::default())?;
            device.advance(SETTLED)?;
        }
        device.take_events();
    }
    Ok(actions as f64 / began.elapsed().as_secs_f64())
}

fn bare_step(device: &mut dyn Device, random: &mut fastrand::Rng) -> Option<()> {
    let tree = Tree::new(device.screen().ok()?).ok().filter(|tree| !tree.windows.is_empty())?;
    let targets: Vec<_> = tree.open_nodes().filter(|&at| tree.takes_taps(at)).filter_map(|at| tree.shown(at)).collect();
    let inputs = match random.choice(targets).filter(|_| random.u8(..6) != 0).map(|target| target.center()) {
        Some((x, y)) => {
            let touch = |phase| Input::Touch(Touch { phase, pointer: 0, pointers: vec![Pointer { id: 0, x, y }] });
            vec![touch(Phase::Down), touch(Phase::Up)]
        }
        None => vec![Input::Back],
    };
    device.send(&inputs.into_iter().map(|input| TimedInput { after: 0, input }).collect::<Vec<_>>()).ok()?;
    device.advance(SETTLED).ok()
}
