//! Opens every activity of an app, each in a task of its own.

use std::collections::BTreeMap;

use retake_apk::Apk;
use retake_device::{DeviceError, Frame, LaunchOptions};
use retake_device_farm::Farm;

use crate::{Arguments, Failure, Trial, name_of, sheet, verdict};

const NEW_AND_CLEARED_TASK: u32 = 0x1000_8000;
const COLUMNS: usize = 10;
const ON_A_SHEET: usize = 60;

pub fn sweep(farm: &Farm, arguments: &Arguments) -> Result<(), Failure> {
    for apk in &arguments.apks {
        let (app, name) = (Apk::open(apk)?.info().clone(), name_of(apk));
        let mut trial = Trial::start(farm, apk, &arguments.devices[0], &arguments.out.join(format!("{name}.log")))?;
        let is_wanted = |name: &str| arguments.only.is_empty() || arguments.only.iter().any(|part| name.contains(part));
        let (mut frames, mut counts) = (Vec::new(), BTreeMap::<String, u32>::new());
        println!("| Cell | Activity of {name} | Result |\n|---|---|---|");
        for activity in app.activities.iter().filter(|it| it.alias_of.is_none() && is_wanted(&it.name)) {
            trial.note(&format!("{}: {}", frames.len(), activity.name))?;
            let link = format!(
                "intent:#Intent;launchFlags={NEW_AND_CLEARED_TASK:#x};component={}/{};end",
                app.package, activity.name
            );
            let (result, frame) = match open(&mut trial, link) {
                Ok(Some(frame)) => ("draws".to_owned(), Some(frame)),
                Ok(None) => ("finishes at once".to_owned(), None),
                Err(DeviceError::Refused(_)) if !activity.enabled => ("is disabled".to_owned(), None),
                Err(error) => (verdict(&error), None),
            };
            if frame.is_none() {
                println!("| {} | {} | {result} |", frames.len(), activity.name.trim_start_matches(&app.package));
            }
            *counts.entry(result.split(':').next().unwrap_or_default().to_owned()).or_default() += 1;
            frames.push(frame);
        }
        trial.note("end")?;
        println!("\n{counts:?}");
        for (page, cells) in frames.chunks(ON_A_SHEET).enumerate() {
            sheet::write(&arguments.out.join(format!("{name}-{}.png", page * ON_A_SHEET)), COLUMNS, cells)?;
        }
    }
    Ok(())
}

/// A failure in a used process may be the last activity's, so it is tried again in a new one.
fn open(trial: &mut Trial, link: String) -> Result<Option<Frame>, DeviceError> {
    let is_used = trial.device.screen().is_ok();
    let mut show = |stop| {
        trial.device.launch(&LaunchOptions { link: Some(link.clone()), stop, ..LaunchOptions::default() })?;
        trial.settle()?;
        let shows = !trial.device.screen()?.windows.is_empty();
        shows.then(|| trial.device.frame().map(|frame| sheet::shrink(&frame))).transpose()
    };
    show(false).or_else(|error| if is_used { show(true) } else { Err(error) })
}
