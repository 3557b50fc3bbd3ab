//! `retake calibrate`: learns anew what changes by itself in a recording.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use retake_replay::{Calibration, ReplayOptions};
use retake_report::Outcome;
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::{Files, OutputKind};
use crate::inputs::{self, LocalDevices, SecretValues};
use crate::interrupt::on_interrupt;
use crate::output::{Output, count};
use crate::progress::Status;

#[derive(clap::Args)]
pub struct Args {
    /// The build that the recording was made with
    apk: PathBuf,
    recording: PathBuf,
    /// The calibrated recording to write
    #[arg(short, long, value_name = "OUT.retake")]
    output: PathBuf,
    #[command(flatten)]
    secrets: SecretValues,
    #[command(flatten)]
    devices: LocalDevices,
}

pub fn run(args: &Args, output: Output) -> Exit {
    let (cancel, secrets) = (on_interrupt()?, args.secrets.read()?);
    let (package, recording) =
        (inputs::apk(&args.apk)?.info().package.clone(), inputs::recording(&args.recording, &Default::default())?);
    let options = ReplayOptions { secrets, ..ReplayOptions::default() };
    options
        .check(&recording, &package)
        .map_err(|error| Failure::bad_input(error.code(), error).about(&args.recording))?;
    let unfit = || {
        Failure::bad_input(
            "not_calibratable",
            "only a recording from a virtual device, and of no race, can be calibrated",
        )
        .about(&args.recording)
    };
    let device =
        recording.header.device.as_ref().filter(|_| recording.header.clock.is_some_and(|clock| clock.simulated));
    let choice =
        inputs::choice(&device.ok_or_else(unfit)?.name).ok().filter(|it| it.profile.is_some()).ok_or_else(unfit)?;
    Files::reading([&args.apk, &args.recording]).claim(&args.output, OutputKind::Recording)?;

    let status = Status::default();
    let (farm, app, _) = inputs::prepare_offline(&args.apk, &args.devices, &[choice], &status, &cancel)?;
    // Another build's faults would be learnt as things that change by themselves.
    if app.identity.sha256 != recording.header.app.sha256 {
        return Err(Failure::bad_input("other_build", "this is not the build that the recording was made with")
            .about(&args.apk));
    }
    status.show("Calibrating");
    let calibration = farm.calibrate(&app, [&args.recording, &args.output], &options.secrets, &cancel);
    status.clear();
    match calibration.map_err(|error| Failure::unsaved(&args.output, error))?.ok_or_else(unfit)? {
        _ if cancel.is_cancelled() => Err(Failure::cancelled()),
        Calibration::Failed(why) => {
            Err(Failure::with_outcome(Outcome::Inconclusive, "inconclusive", does_not_replay(&why)))
        }
        done => {
            let document = json!({"recording": args.output.to_string_lossy(), "notices": notices(&done)});
            output.result(&document, || summary(&done, &args.output));
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Lists what a person should know of a calibration, a line each.
pub(super) fn notices(calibration: &Calibration) -> Vec<String> {
    match calibration {
        Calibration::Failed(why) => vec![does_not_replay(why)],
        Calibration::Done { unsteady, doubt, .. } => {
            let differing = format!(
                "{} changed when this same build was replayed, so the parts that changed will be ignored; `retake expectations` marks them as unsteady",
                count(*unsteady, "expectation")
            );
            let gap =
                doubt.as_ref().map(|gap| format!("{gap}, so its replays on virtual devices will be inconclusive"));
            (*unsteady > 0).then_some(differing).into_iter().chain(gap).collect()
        }
    }
}

fn does_not_replay(why: &str) -> String {
    format!("it does not replay on the device that made it: {why}")
}

fn summary(calibration: &Calibration, path: &Path) -> String {
    let warnings: String = notices(calibration).iter().map(|notice| format!("\nwarning: {notice}")).collect();
    format!("Wrote {}{warnings}", path.display())
}
