//! Actions a second in both modes, beside the bare steps of plain Robolectric.

use std::path::Path;
use std::process::Command;

use retake_device::{Cancel, Profile};
use retake_device_farm::Farm;
use retake_explore::{ExploreOptions, Guide, Mode, Move, Subject, explore};
use retake_recording::Screen;

use crate::Outcomes;

pub const HEADING: &str = "| App | Faithful | Approximate | Approximate taps | Bare steps | Approximate, taps against bare |\n\
    |---|--:|--:|--:|--:|--:|";

/// Chooses as a bare step does: a tap at random, or Back one time in six.
struct Tapper(fastrand::Rng);

impl Guide for Tapper {
    fn choose(&mut self, _: &Screen, actions: &[String]) -> Move {
        let starting =
            |words: &str| (0..actions.len()).filter(|&at| actions[at].starts_with(words)).collect::<Vec<_>>();
        let taps = if self.0.u8(..6) == 0 { Vec::new() } else { starting("Tap ") };
        let chosen =
            [taps, starting("Press Back"), starting("Open the app")].into_iter().find_map(|it| self.0.choice(it));
        chosen.map_or(Move::Restart, Move::Action)
    }
}

/// `spike` is the program that takes bare steps.
pub fn row(farm: &Farm, apk: &Path, actions: usize, spike: &Path) -> Outcomes<String> {
    let (key, profile, cancel) = (farm.user_key()?, "pixel-8".parse::<Profile>()?, Cancel::default());
    let (app, out) = (farm.prepare(apk, &key)?, tempfile::tempdir()?);
    let bench = farm.bench(&app, &profile, Some(&key), &cancel);
    let rate = |mode, guide: Option<&mut dyn Guide>| -> Outcomes<f64> {
        let options = ExploreOptions { actions, mode, proves: false, ..ExploreOptions::default() };
        let subject = Subject {
            bench: &bench,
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
    rate(Mode::Approximate, None)?;
    let (approximate, faithful) = (rate(Mode::Approximate, None)?, rate(Mode::Faithful, None)?);
    let taps = rate(Mode::Approximate, Some(&mut Tapper(fastrand::Rng::with_seed(1))))?;
    let against = match bare_rate(spike, apk, app.report.app.target_sdk, actions)? {
        Some(bare) => format!("{bare:.0} | {:.2}, {:.2}", approximate / bare, taps / bare),
        None => "stuck | ".to_owned(),
    };
    let name = apk.file_stem().unwrap_or_default().display();
    Ok(format!("| {name} | {faithful:.0} | {approximate:.0} | {taps:.0} | {against} |"))
}

/// None if it cannot start the app, or is left with nothing to tap.
fn bare_rate(spike: &Path, apk: &Path, target_sdk: u32, actions: usize) -> Outcomes<Option<f64>> {
    let step = format!("@bench={actions}");
    let printed = Command::new(spike).arg(apk).args([&target_sdk.to_string(), "phone", &step, &step]).output()?.stdout;
    let printed = String::from_utf8_lossy(&printed);
    let millis =
        printed.rsplit_once("ms/step=").and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<f64>().ok());
    Ok(millis.filter(|&millis| millis > 0.0).map(|millis| 1000.0 / millis))
}
