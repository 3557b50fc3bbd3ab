//! Actions a second in both modes, beside the bare steps of plain Robolectric.

use std::path::Path;
use std::process::Command;

use retake_device::{Cancel, Profile};
use retake_device_farm::Farm;
use retake_explore::{ExploreOptions, Mode, Subject, explore};

use crate::Outcomes;

pub const HEADING: &str =
    "| App | Approximate | Faithful | Bare steps | Approximate against bare |\n|---|--:|--:|--:|--:|";

/// `spike` is the program that takes bare steps.
pub fn row(farm: &Farm, apk: &Path, actions: usize, spike: &Path) -> Outcomes<String> {
    let (key, profile, cancel) = (farm.user_key()?, "pixel-8".parse::<Profile>()?, Cancel::default());
    let (app, out) = (farm.prepare(apk, &key)?, tempfile::tempdir()?);
    let bench = farm.bench(&app, &profile, Some(&key), &cancel);
    let rate = |mode| -> Outcomes<f64> {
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
        let tour = explore(subject, None)?.devices.remove(0);
        Ok(tour.actions as f64 * 1000.0 / tour.exploring_ms as f64)
    };
    // Each side's first round only warms it.
    let [_, approximate, faithful] = [rate(Mode::Approximate)?, rate(Mode::Approximate)?, rate(Mode::Faithful)?];
    let step = format!("@bench={actions}");
    let printed = Command::new(spike)
        .arg(apk)
        .args([&app.report.app.target_sdk.to_string(), "phone", &step, &step])
        .output()?
        .stdout;
    let printed = String::from_utf8_lossy(&printed);
    let millis =
        printed.rsplit_once("ms/step=").and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<f64>().ok());
    let (name, bare) =
        (apk.file_stem().unwrap_or_default().display(), 1000.0 / millis.ok_or("the spike took no steps")?);
    Ok(format!("| {name} | {approximate:.0} | {faithful:.0} | {bare:.0} | {:.2} |", approximate / bare))
}
