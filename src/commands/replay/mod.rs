//! `retake replay`: replays recordings on this machine's devices or a server's, and reports on them.

mod matrix;
mod remote;
mod summary;

use std::path::PathBuf;
use std::process::ExitCode;

use retake_device::DeviceChoice;
use retake_recording::Recording;
use retake_recording::state::AppState;
use retake_recording::streams::{Ignored, ScheduleMode, StreamName};
use retake_replay::{Pace, ReplayOptions};
use retake_report::{Outcome, ReplayReport, RunReport};
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::{FileSet, Files, ReportPaths, Reports};
use crate::inputs::{self, Patterns, RunArgs, SecretValues, Variables};
use crate::interrupt::on_interrupt;
use crate::output::{self, Output, printable};
use crate::progress::Status;
use crate::start::StartArgs;
use matrix::Matrix;
use remote::{RemoteArgs, Request};

#[derive(clap::Args)]
pub struct Args {
    apk: PathBuf,
    /// Recordings, or Maestro flows
    #[arg(required = true, value_name = "RECORDING")]
    recordings: Vec<PathBuf>,
    /// A name from `retake devices` or a filter like tablet,real, with options after commas. Give it once for each device
    #[arg(short, long = "device", required = true, value_name = "DEVICE")]
    devices: Vec<String>,
    /// Keep the recorded time between steps, or drop what was idle
    #[arg(long, value_enum, default_value = "recorded")]
    pace: PaceName,
    /// Replay each recording on each device this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Pass only if this happens again
    #[arg(long, value_enum)]
    expect: Option<Expectation>,
    /// Fail on any difference from the recording, even an allowed one: on a screen, or in what the app sends or stores
    #[arg(long)]
    strict: bool,
    /// A file of your own patterns: "to reach this, first tap that"
    #[arg(long, value_name = "FILE", value_parser = inputs::patterns)]
    patterns: Option<Patterns>,
    /// Let this stream's real source answer: network, location, clock and so on, or all
    #[arg(long, value_name = "STREAM", value_delimiter = ',')]
    live: Vec<StreamName>,
    /// Keep the recorded order of events: auto, on, strict or off
    #[arg(long, value_name = "MODE", default_value_t)]
    schedule: ScheduleMode,
    /// Leave id:NAME, key:NAME or region:LEFT,TOP,RIGHT,BOTTOM (in percent) out of what is compared
    #[arg(long, value_name = "WHAT")]
    ignore: Vec<Ignored>,
    #[command(flatten)]
    start: StartArgs,
    /// The folder for frames, trees, logs and a report that opens in a browser
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a Markdown summary
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// The most replays in one run
    #[arg(long, value_name = "N", env = "RETAKE_MAX_REPLAYS", default_value_t = 500)]
    max_replays: usize,
    #[command(flatten)]
    secrets: SecretValues,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    running: RunArgs,
    #[command(flatten)]
    remote: RemoteArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum PaceName {
    Recorded,
    Fast,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Expectation {
    /// The crash that the recording ended with
    Crash,
}

impl Args {
    fn options(&self) -> Result<ReplayOptions, Failure> {
        Ok(ReplayOptions {
            expect_crash: self.expect == Some(Expectation::Crash),
            pace: if self.pace == PaceName::Fast { Pace::Fast } else { Pace::Recorded },
            strict: self.strict,
            secrets: self.secrets.read()?,
            patterns: self.patterns.iter().flat_map(|file| file.parsed.clone()).collect(),
            live: self.live.clone(),
            schedule: self.schedule,
            ignore: self.ignore.clone(),
            ..ReplayOptions::default()
        })
    }

    fn choices(&self) -> Result<Vec<DeviceChoice>, Failure> {
        let replays = self.recordings.len().saturating_mul(self.devices.len()).saturating_mul(self.repeat as usize);
        if replays > self.max_replays {
            let detail =
                format!("{replays} replays pass the limit of {} in a run, which --max-replays sets", self.max_replays);
            return Err(Failure::bad_input("too_many_replays", detail));
        }
        self.devices.iter().map(|name| inputs::choice(name)).collect()
    }

    fn recordings(&self, options: &ReplayOptions, package: &str) -> Result<Vec<Recording>, Failure> {
        let env = self.variables.read()?;
        let load = |path: &PathBuf| {
            let mut recording = inputs::recording(path, &env)?;
            options.check(&recording, package).map_err(|error| Failure::bad_input(error.code(), error).about(path))?;
            // Reports go by name, so files that share one keep their folders.
            if self.recordings.iter().any(|other| other != path && other.file_stem() == path.file_stem()) {
                recording.name = path.display().to_string();
            }
            Ok(recording)
        };
        self.recordings.iter().map(load).collect()
    }
}

pub fn run(args: &Args, output: Output) -> Exit {
    let scripts = args.variables.with_sub_flows(args.recordings.iter().chain(args.start.files()));
    let paths = ReportPaths { out: args.out.clone(), junit: args.junit.clone(), summary: args.summary.clone() };
    paths.around(Files::reading(scripts.iter().chain([&args.apk])), |reports| replay(args, reports, output))
}

fn replay(args: &Args, reports: &mut Reports, output: Output) -> Exit {
    let (cancel, choices, options) = (on_interrupt()?, args.choices()?, args.options()?);
    let info = inputs::apk(&args.apk)?.info().clone();
    let mut recordings = args.recordings(&options, &info.package)?;
    let start = args.start.read(&info.package, &args.variables.read()?, &options.secrets)?;
    start_from(&mut recordings, start.saved());
    let names = matrix::folder_names(&recordings, &choices, args.repeat, args.remote.is_asked_for());
    let folder = reports.folder_for(FileSet::Replays(names.clone()))?;

    let status = Status::default();
    let finished = |report: &ReplayReport| {
        if !output.json {
            status.above(|| output::print(&printable(&summary::of_replay(report))));
        }
    };
    let Args { apk, recordings: files, devices, repeat, .. } = args;
    let request = Request {
        apk,
        files,
        recordings: &recordings,
        devices,
        options: &options,
        patterns: args.patterns.as_ref().map(|file| file.text.as_str()),
        has_new_state: start.saved().is_some(),
        repeat: *repeat,
        allowed_hosts: &args.running.allow_host,
    };
    let remote = args.remote.start(&request, &status, &cancel)?;
    let url = remote.as_ref().map(|run| run.url().to_owned());
    let wants_files = output.json || args.out.is_some();
    let replays = match remote {
        Some(run) if args.remote.detach => {
            output.result(&json!({"id": run.id(), "url": url}), || run.url().to_owned());
            return Ok(ExitCode::SUCCESS);
        }
        Some(run) => run.wait(wants_files.then_some(&folder), &names, reports, &status, finished)?,
        None => {
            let (farm, app, first) = inputs::prepare(apk, &args.running, &choices, &status, &cancel)?;
            let farm = if recordings.len() * choices.len() * *repeat as usize > farm.capacity() {
                farm.keeping_warm()
            } else {
                farm
            };
            start_from(&mut recordings, start.reach(&farm, &app, &first, &cancel)?);
            let wants_real = choices.iter().all(|choice| choice.profile.is_none());
            let real_count = if wants_real { farm.attached(&cancel).map_or(0, |all| all.len()) } else { 0 };
            let matrix =
                Matrix { recordings: &recordings, choices: &choices, repeat: *repeat, folder: &folder, names: &names };
            let replays = matrix.run(farm.capacity().max(real_count), &status, |recording, choice, out_dir| {
                let report =
                    farm.replay_anywhere(&app, [&choices[0], choice], recording, &options, out_dir, &cancel).ok();
                report.filter(|_| !cancel.is_cancelled()).inspect(finished)
            });
            status.clear();
            replays.ok_or_else(Failure::cancelled)?
        }
    };

    let outcome = Outcome::of_run(replays.iter().map(|replay| replay.outcome)).unwrap_or(Outcome::Error);
    let mut report = RunReport { outcome, replays };
    let mut viewer = None;
    if wants_files || (url.is_none() && outcome != Outcome::Passed) {
        let title = info.label.as_ref().unwrap_or(&info.package);
        let write = || {
            retake_report::write_viewer(&folder, title, &report).map_err(|error| Failure::unwritable(&folder, error))
        };
        viewer = Some(reports.write_pages(write)?.display().to_string());
        for path in report.replays.iter_mut().flat_map(|replay| replay.paths_mut()) {
            *path = folder.join(&path).display().to_string();
        }
    }
    reports.write_summary(&retake_report::markdown(&report, url.as_deref()))?;
    // A server's own, with links, has been written by now.
    reports.write_junit(|| Ok::<_, Failure>(retake_report::junit(&report)))?;
    let document = json!({"outcome": outcome, "replays": report.replays, "report": viewer, "url": url});
    output.result(&document, || summary::of_run(&report, url.as_deref().or(viewer.as_deref())));
    Ok(outcome.exit_code().into())
}

fn start_from(recordings: &mut [Recording], state: Option<AppState>) {
    recordings.iter_mut().zip(state.iter().cycle()).for_each(|(recording, state)| recording.start_from(state.clone()));
}
