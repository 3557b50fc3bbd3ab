//! `retake import`: turns a script, a log or an abandoned draft into a recording.

use std::path::PathBuf;
use std::process::ExitCode;

use retake_recording::{Draft, Recording, RecordingError, Secrets};
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::{Files, OutputKind};
use crate::inputs::Variables;
use crate::output::{Output, count, note};

#[derive(clap::Args)]
pub struct Args {
    /// The script or log, or the draft folder that a killed recorder left behind
    file: PathBuf,
    /// The recording to write
    #[arg(short, long, value_name = "OUT.retake")]
    output: PathBuf,
    #[command(flatten)]
    variables: Variables,
}

pub fn run(args: &Args, output: Output) -> Exit {
    let failure = |error| match error {
        RecordingError::Io(error) => Failure::unwritable(&args.output, error),
        error => Failure::bad_input(error.code(), error).about(&args.file),
    };
    Files::reading(args.variables.with_sub_flows([&args.file])).claim(&args.output, OutputKind::Recording)?;
    let (recording, notes) = if Draft::is_draft(&args.file) {
        (Draft::seal(&args.file, &args.output).map_err(failure)?, Vec::new())
    } else {
        let flow = retake_script::load_flow(&args.file, &args.variables.read()?);
        let mut flow = flow.map_err(|error| Failure::bad_input(error.code(), error).about(&args.file))?;
        let (notes, recording) = (std::mem::take(&mut flow.notes), Recording::from(flow));
        let mut names = Secrets::default();
        let redacted = recording.without_passwords(|id, value| names.adopt(id, value, &recording.header.secrets));
        let recording = redacted.map_or(recording, |(redacted, _)| redacted);
        recording.save(&args.output).map_err(failure)?;
        (recording, notes)
    };
    let (steps, secrets) = (recording.steps.len(), &recording.header.secrets);
    output.result(
        &json!({"recording": args.output.to_string_lossy(), "steps": steps, "secrets": secrets, "notes": notes}),
        || {
            notes.iter().for_each(|line| note(&format!("note: {line}")));
            format!(
                "Imported {} to {}\n{}",
                count(steps, "step"),
                args.output.display(),
                super::record::secrets_advice(secrets)
            )
        },
    );
    Ok(ExitCode::SUCCESS)
}
