//! `retake expectations`: lists or edits what a recording expects.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use retake_recording::Recording;
use retake_verdict::{Amended, ListingError};
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::{Files, OutputKind};
use crate::inputs;
use crate::output::Output;

/// The largest list that is read.
///
/// A list has a line for each thing that a step brings about, and the longest recordings stay below this.
const MAX_LISTING_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    recording: PathBuf,
    /// An edited list, which the recording is to expect from now on
    #[arg(long, value_name = "FILE", requires = "output")]
    from: Option<PathBuf>,
    /// The recording to write with those expectations
    #[arg(short, long, value_name = "OUT.retake", requires = "from")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, output: Output) -> Exit {
    let mut recording = inputs::recording(&args.recording, &Default::default())?;
    let Some((from, out)) = args.from.as_ref().zip(args.output.as_ref()) else {
        let listing =
            retake_verdict::listing(&recording).map_err(|error| failure(error, &args.recording, &args.recording))?;
        output.result(&json!({"expectations": listing}), || listing.clone());
        return Ok(ExitCode::SUCCESS);
    };
    let Amended { changed, removed, added } = amend(&mut recording, &args.recording, from)?;
    Files::reading([&args.recording, from]).claim(out, OutputKind::Recording)?;
    recording.save(out).map_err(|error| Failure::unsaved(out, error))?;
    let document = json!({"recording": out.to_string_lossy(), "changed": changed, "removed": removed, "added": added});
    output
        .result(&document, || format!("Wrote {}: {changed} changed, {removed} removed, {added} added", out.display()));
    Ok(ExitCode::SUCCESS)
}

fn amend(recording: &mut Recording, path: &Path, from: &Path) -> Result<Amended, Failure> {
    let bytes = inputs::read_at_most(from, MAX_LISTING_BYTES)
        .map_err(|error| Failure::bad_input("unreadable_file", error).about(from))?;
    if bytes.len() as u64 > MAX_LISTING_BYTES {
        return Err(Failure::bad_input(
            "bad_expectations",
            format!("it passes the limit of {MAX_LISTING_BYTES} bytes"),
        )
        .about(from));
    }
    let lines = retake_script::parse_listing(&bytes)
        .map_err(|error| Failure::bad_input("bad_expectations", error).about(from))?;
    retake_verdict::amend(recording, &lines).map_err(|error| failure(error, path, from))
}

fn failure(error: ListingError, recording: &Path, listing: &Path) -> Failure {
    match error {
        ListingError::Recording(error) => Failure::bad_input(error.code(), error).about(recording),
        ListingError::Script => Failure::bad_input("not_a_recording", error).about(recording),
        _ => Failure::bad_input("bad_expectations", error).about(listing),
    }
}
