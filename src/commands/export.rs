//! `retake export`: writes a recording as another tool's script.

use std::path::PathBuf;
use std::process::ExitCode;

use retake_script::ExportFormat;
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::Files;
use crate::inputs::{self, Variables};
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    recording: PathBuf,
    #[arg(long, value_enum)]
    format: Format,
    /// The file to write, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    variables: Variables,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Maestro,
    Robo,
}

pub fn run(args: &Args, output: Output) -> Exit {
    let format = match args.format {
        Format::Maestro => ExportFormat::Maestro,
        Format::Robo => ExportFormat::Robo,
    };
    let exported = retake_script::export(&inputs::recording(&args.recording, &args.variables.read()?)?, format);
    let exported = exported.map_err(|error| Failure::bad_input(error.code(), error).about(&args.recording))?;
    if let Some(path) = &args.output {
        Files::reading(args.variables.with_sub_flows([&args.recording])).write_script(path, &exported.text)?;
    }
    output.result(&json!({"script": exported.text, "losses": exported.losses}), || {
        exported.losses.iter().for_each(|loss| note(&format!("lost: {loss}")));
        args.output.as_ref().map_or(exported.text.clone(), |path| format!("Wrote {}", path.display()))
    });
    Ok(ExitCode::SUCCESS)
}
