//! Replays walks through unchanged apps. Anything but a pass is a false alarm, until a frame shows a bug of the app.

use std::ops::RangeInclusive;
use std::path::Path;

use retake_report::Outcome;

use crate::{Failure, Lab, PHONE, TABLET, mutation, name_of, walk};

const SMALL: &str = "small-phone";

/// What a walk is replayed on.
#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    SameDevice,
    /// The same device, with the app packed anew, so that its frames are compared too.
    Rebuilt,
    OtherDevice,
}

/// Whether each replay passed.
pub fn measure(lab: &Lab, apk: &Path, seeds: RangeInclusive<u64>) -> Result<Vec<(Case, bool)>, Failure> {
    let (app, mut results) = (lab.farm.prepare(apk, &lab.key)?, Vec::new());
    let copy = tempfile::NamedTempFile::new_in(&lab.out)?;
    mutation::repack(apk, None, copy.path())?;
    let rebuilt = lab.farm.prepare(copy.path(), &lab.key)?;
    for seed in seeds {
        let name = format!("{}-{seed}", name_of(apk));
        let recording = match walk::recording(lab, apk, &app, seed) {
            Ok(recording) => recording,
            Err(error) => {
                println!("{name} is left out: {error}");
                continue;
            }
        };
        let own = recording.header.device.as_ref().map_or(PHONE, |device| &device.name);
        let others = [PHONE, SMALL, TABLET].into_iter().filter(|&device| device != own);
        let cases = others.map(|device| (Case::OtherDevice, device, &app));
        for (case, device, app) in
            [(Case::SameDevice, own, &app)].into_iter().chain(cases).chain([(Case::Rebuilt, own, &rebuilt)])
        {
            let name = format!("{name} on {device}{}", if case == Case::Rebuilt { " rebuilt" } else { "" });
            let (report, folder) = lab.replay(app, &recording, device, &name)?;
            match report.outcome {
                Outcome::Passed => std::fs::remove_dir_all(folder)?,
                outcome => println!("{name}: {}: {}", outcome.name(), report.reason.unwrap_or_default()),
            }
            results.push((case, report.outcome == Outcome::Passed));
        }
    }
    Ok(results)
}

pub fn print(results: &[(String, Vec<(Case, bool)>)]) {
    println!("\n| App | Same device | The same, packed anew | Other devices |\n|---|---|---|---|");
    let all = ("All".to_owned(), results.iter().flat_map(|(_, own)| own.clone()).collect());
    for (name, results) in results.iter().chain([&all]) {
        let cells = [Case::SameDevice, Case::Rebuilt, Case::OtherDevice].map(|case| {
            let own = results.iter().filter(|result| result.0 == case);
            format!("{} of {}", own.clone().filter(|result| result.1).count(), own.count())
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}
