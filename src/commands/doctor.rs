//! `retake doctor`: checks this machine, or tries one device.

use retake_device_farm::{Farm, FarmSettings, Health, HealthCheck};
use retake_report::Outcome;
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::inputs::{self, Adb, Isolation};
use crate::interrupt::on_interrupt;
use crate::output::{Output, table};
use crate::progress::Status;

#[derive(clap::Args)]
pub struct Args {
    /// Try each capability of this device with the sample app, in place of checking the machine
    #[arg(short, long, value_name = "SERIAL")]
    device: Option<String>,
    /// On a real device, remove an installed copy of the sample app with its data, instead of stopping
    #[arg(long, requires = "device")]
    replace_app: bool,
    #[command(flatten)]
    isolation: Isolation,
    #[command(flatten)]
    adb: Adb,
}

pub fn run(args: &Args, output: Output) -> Exit {
    let status = Status::default();
    let (replaces_apps, trusts_apps) = (args.replace_app, args.isolation.trust_apps);
    let farm = status.farm(FarmSettings { replaces_apps, trusts_apps, ..args.adb.settings() })?;
    let checks = args.device.as_ref().map_or_else(|| Ok(farm.doctor()), |name| self_test(&farm, name, &status))?;
    let is_ready = checks.iter().all(|check| !matches!(check.health, Health::Bad));
    let row = |check: &HealthCheck| {
        let health = match check.health {
            Health::Good => "ok",
            Health::Warning => "note",
            Health::Bad => "problem",
        };
        [health.to_owned(), check.name.to_string(), check.detail.clone()]
    };
    output.result(&json!({"ready": is_ready, "checks": checks}), || table(checks.iter().map(row)));
    Ok(if is_ready { Outcome::Passed } else { Outcome::Error }.exit_code().into())
}

fn self_test(farm: &Farm, name: &str, status: &Status) -> Result<Vec<HealthCheck>, Failure> {
    let (cancel, choice) = (on_interrupt()?, inputs::choice(name)?);
    let file = tempfile::NamedTempFile::new().map_err(anyhow::Error::from)?;
    std::fs::write(&file, retake_device_farm::SAMPLE_APK).map_err(|error| Failure::unwritable(file.path(), error))?;
    let (sample, mut checks) = (farm.prepare(file.path(), &farm.user_key()?)?, Vec::new());
    farm.self_test(&sample, &inputs::profile(farm, &choice, &sample, &cancel)?, &cancel, |check| {
        status.show(&format!("Trying the device: {} is done", check.name));
        checks.push(check);
    });
    status.clear();
    if cancel.is_cancelled() { Err(Failure::cancelled()) } else { Ok(checks) }
}
