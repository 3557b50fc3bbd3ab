//! `retake devices`: lists the profiles and the attached devices.

use std::process::ExitCode;

use retake_device::{Cancel, Profile};
use serde_json::json;

use crate::failure::Exit;
use crate::inputs::Adb;
use crate::output::{Output, printable, table};
use crate::progress::Status;

const OPTIONS: &str =
    "Options follow a name after commas: pixel-8,orientation=landscape,locale=ar,font-scale=1.3,theme=dark,api=33";

pub fn run(adb: &Adb, output: Output) -> Exit {
    let attached = Status::default().farm(adb.settings())?.attached(&Cancel::default());
    let profiles = Profile::all();
    let row = |profile: &Profile| {
        let (width, height) = profile.screen_size();
        let kind = format!("{:?}", profile.form_factor).to_lowercase();
        [
            profile.name.clone(),
            kind,
            format!("{width}x{height}"),
            format!("{} dpi", profile.dpi),
            format!("API {}", profile.api),
        ]
    };
    let real = attached.as_deref().unwrap_or_default();
    output.result(&json!({"devices": profiles, "real": real}), || {
        let well = real.iter().filter_map(|it| Some(it.device.as_ref()?.profile(&[])));
        let rows = profiles.iter().map(row).chain(well.map(|profile| {
            let mut row = row(&profile);
            row[4] += &format!("  real: {}", profile.model);
            row
        }));
        let unwell =
            real.iter().filter_map(|it| Some(format!("{} is set aside: {}\n", it.serial, it.trouble.as_ref()?)));
        let notes: String =
            unwell.chain(attached.as_ref().err().map(|why| format!("No real devices: {why}\n"))).collect();
        printable(&format!("{}\n{notes}{OPTIONS}", table(rows)))
    });
    Ok(ExitCode::SUCCESS)
}
