//! `retake minimize`: cuts a recording of a crash down to the steps that it needs.

use std::path::PathBuf;
use std::process::ExitCode;

use retake_device::DeviceError;
use retake_explore::Minimized;
use retake_replay::{ReplayOptions, outcome_of};
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::{Files, OutputKind};
use crate::inputs::{self, RunArgs, SecretValues, Variables, WriteArgs};
use crate::interrupt::on_interrupt;
use crate::output::{Output, count};
use crate::progress::Status;

#[derive(clap::Args)]
pub struct Args {
    apk: PathBuf,
    /// A recording that ends with a crash
    recording: PathBuf,
    /// The recording to write
    #[arg(short, long, value_name = "OUT.retake")]
    output: PathBuf,
    /// A name from `retake devices` [default: the recording's if that is virtual, or else pixel-8]
    #[arg(short, long)]
    device: Option<String>,
    #[command(flatten)]
    secrets: SecretValues,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    writing: WriteArgs,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, output: Output) -> Exit {
    let (cancel, package) = (on_interrupt()?, inputs::apk(&args.apk)?.info().package.clone());
    let mut recording = inputs::recording(&args.recording, &args.variables.read()?)?;
    let options = ReplayOptions { expect_crash: true, secrets: args.secrets.read()?, ..ReplayOptions::default() };
    options
        .check(&recording, &package)
        .map_err(|error| Failure::bad_input(error.code(), error).about(&args.recording))?;
    let choice = args.device.as_deref().map_or_else(|| Ok(inputs::virtual_choice_of(&recording)), inputs::choice)?;
    Files::reading([&args.apk, &args.recording]).claim(&args.output, OutputKind::Recording)?;

    let (status, before) = (Status::default(), recording.steps.len());
    let (farm, app, profile) = inputs::prepare(&args.apk, &args.running, &[choice], &status, &cancel)?;
    let farm = farm.keeping_warm();
    let tried = |steps| status.show(&format!("Cutting it down: trying {}", count(steps, "step")));
    let bench = farm.search_devices(&app, &profile, None, &cancel).allowing_writes(args.writing.allow_writes);
    let minimized = retake_explore::minimize(&bench, &mut recording, &options, tried);
    status.clear();
    let kept = match minimized {
        Ok(Minimized::Kept(kept)) => kept,
        Ok(Minimized::NoCrash(report)) => {
            return Err(Failure::with_outcome(
                report.outcome,
                report.outcome.name(),
                report.reason.unwrap_or_default(),
            ));
        }
        Err(DeviceError::Cancelled) => return Err(Failure::cancelled()),
        Err(error) => return Err(Failure::with_outcome(outcome_of(&error), outcome_of(&error).name(), error)),
    };
    recording.save(&args.output).map_err(|error| Failure::unsaved(&args.output, error))?;
    let steps: Vec<_> = recording.steps.iter().map(ToString::to_string).collect();
    output.result(
        &json!({"recording": args.output.to_string_lossy(), "steps": steps, "kept": kept, "before": before}),
        || {
            format!(
                "{}\n\nKept {} of {} in {}",
                steps.join("\n"),
                steps.len(),
                count(before, "step"),
                args.output.display()
            )
        },
    );
    Ok(ExitCode::SUCCESS)
}
