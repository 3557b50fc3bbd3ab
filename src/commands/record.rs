//! `retake record`: records a person in a browser, or a script.

use std::io::IsTerminal;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::Receiver;

use retake_api::{Recorder, Subject};
use retake_device::{Cancel, DeviceError};
use retake_live::LiveCommand;
use retake_record::{LiveUser, RecordError, RecordOptions, Recorded};
use retake_recording::feed::{Feed, FeedKind};
use retake_recording::streams::Watch;
use retake_recording::{Flow, Recording};
use retake_replay::outcome_of;
use retake_report::Outcome;
use retake_script::Env;
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::{self, Files, OutputKind};
use crate::inputs::{self, RunArgs, SecretValues, Variables};
use crate::interrupt::on_interrupt;
use crate::output::{Output, count, note};
use crate::progress::Status;
use crate::start::StartArgs;

/// How many of a failed recording's notices fit in its one line of error.
const NOTICES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    apk: PathBuf,
    /// A name from `retake devices`, with options after commas
    #[arg(short, long)]
    device: String,
    /// The recording to write
    #[arg(short, long, value_name = "OUT.retake")]
    output: PathBuf,
    /// A Maestro flow to play, or anything else that `retake import` reads. Without it, you drive the app in a browser
    #[arg(long, value_name = "FLOW.yaml")]
    script: Option<PathBuf>,
    /// Give the device a source: location=route.gpx, sensors=readings.csv, camera=code.png, audio=voice.wav,
    /// picker=FILE, download=FILE, clock=2031-03-04T05:06:07Z, battery=17 or redirect=LINK
    #[arg(long, value_name = "KIND=VALUE", value_parser = feed)]
    feed: Vec<GivenFeed>,
    /// Add file:PATH, database:NAME or requests to each snapshot
    #[arg(long, value_name = "WHAT")]
    watch: Vec<Watch>,
    /// Write the app's data at the end to this file, for --state
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
    /// Record tokens, cookies and passwords in requests as they are, and not as stand-ins
    #[arg(long)]
    keep_credentials: bool,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    secrets: SecretValues,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    running: RunArgs,
}

#[derive(Clone)]
struct GivenFeed {
    feed: Feed,
    /// The file that it was read from. Absent for one that was given as a value.
    file: Option<PathBuf>,
}

impl Args {
    fn claim_outputs(&self) -> Result<(), Failure> {
        let scripts = self.variables.with_sub_flows(self.script.iter().chain(self.start.files()));
        let feeds = self.feed.iter().filter_map(|given| given.file.as_ref());
        let mut files = Files::reading(scripts.iter().chain(feeds).chain([&self.apk]));
        files.claim(&self.output, OutputKind::Recording)?;
        files.claim(&self.output.with_extension("incomplete.retake"), OutputKind::Recording)?;
        self.save_state.as_ref().map_or(Ok(()), |path| files.claim(path, OutputKind::State))
    }
}

pub fn run(args: &Args, output: Output) -> Exit {
    let (cancel, choice) = (on_interrupt()?, inputs::choice(&args.device)?);
    let package = inputs::apk(&args.apk)?.info().package.clone();
    let mut options = RecordOptions {
        secrets: args.secrets.read()?,
        feeds: args.feed.iter().map(|given| given.feed.clone()).collect(),
        watch: args.watch.clone(),
        saves_state: args.save_state.is_some(),
        keeps_credentials: args.keep_credentials,
        ..RecordOptions::default()
    };
    let start = args.start.read(&package, &args.variables.read()?, &options.secrets)?;
    let checked = |path: &PathBuf| {
        let flow = script(path, &args.variables.read()?)?;
        options.check(&flow, &package).map_err(|error| Failure::bad_input(error.code(), error).about(path))?;
        Ok::<_, Failure>(flow)
    };
    let flow = args.script.as_ref().map(checked).transpose()?;
    args.claim_outputs()?;

    let status = Status::default();
    let (farm, app, profile) = inputs::prepare(&args.apk, &args.running, &[choice], &status, &cancel)?;
    options.state = start.reach(&farm, &app, &profile, &cancel)?;
    let explain = |error| failure(error, args, &cancel);
    let calibrated = |mut recorded: Recorded| {
        status.show("Checking that it replays");
        let calibration = farm.calibrate(&app, [&args.output; 2], &recorded.known_secrets, &cancel);
        status.clear();
        let calibration = calibration.map_err(|error| Failure::unsaved(&args.output, error))?;
        recorded.notices.extend(calibration.iter().flat_map(super::calibrate::notices));
        Ok(recorded)
    };
    let recorded = match flow {
        Some(flow) => {
            status.show(&format!("Recording on {profile}"));
            let recorded = farm.record(&app, &profile, &flow, &options, &args.output, &cancel);
            status.clear();
            recorded.map_err(explain).and_then(calibrated)?
        }
        None => {
            let name = app.identity.label.clone().unwrap_or(package);
            let (page, wishes) =
                open_page(Subject { app: name, device: profile.name.clone(), folds: profile.folded_size.is_some() })?;
            let person = LiveUser { commands: wishes, watcher: page.watcher() };
            let recorded = farm.record_live(&app, &profile, &person, &options, &args.output, &cancel).map_err(explain);
            let recorded = recorded.and_then(calibrated);
            page.end(&recorded.as_ref().map_or_else(Failure::to_string, |recorded| summary(recorded, &args.output)));
            recorded?
        }
    };

    let Recorded { steps, secrets, crash, notices, state, .. } = &recorded;
    if let Some(path) = &args.save_state {
        let state = state.as_ref().ok_or_else(|| {
            Failure::with_outcome(Outcome::Crashed, "crashed", "the app crashed, so only the recording was written")
        })?;
        files::write_private(path, state.bytes()).map_err(|error| Failure::unwritable(path, error))?;
    }
    let document = json!({"recording": args.output.to_string_lossy(), "steps": steps, "secrets": secrets, "crash": crash, "notices": notices});
    output.result(&document, || summary(&recorded, &args.output));
    Ok(ExitCode::SUCCESS)
}

fn feed(given: &str) -> anyhow::Result<GivenFeed> {
    let (kind, value) = given.split_once('=').ok_or_else(|| anyhow::anyhow!("write it as KIND=VALUE"))?;
    let (kind, path) = (kind.parse::<FeedKind>()?, Path::new(value));
    match path.file_name().filter(|_| kind.takes_files() && path.is_file()) {
        Some(name) => {
            let feed =
                Feed::of_file(kind, &name.to_string_lossy(), &inputs::read_at_most(path, Feed::MAX_FILE_BYTES)?)?;
            Ok(GivenFeed { feed, file: Some(path.to_owned()) })
        }
        None => Ok(GivenFeed { feed: Feed::of_text(kind, value)?, file: None }),
    }
}

fn open_page(subject: Subject) -> anyhow::Result<(Recorder, Receiver<LiveCommand>)> {
    let (page, wishes) = Recorder::start(subject, TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?)?;
    note(&format!("Use the app at {}", page.url()));
    // On Linux with no desktop, the default browser would take over this terminal.
    let has_desktop = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    if has_desktop && std::io::stderr().is_terminal() {
        open::that_detached(page.url()).ok();
    }
    Ok((page, wishes))
}

fn summary(recorded: &Recorded, path: &Path) -> String {
    let crash = recorded.crash.as_ref().map(|crash| {
        format!("It ends with a crash, which `retake replay --expect crash` looks for:\n{}\n", crash.stack.trim_end())
    });
    format!(
        "Recorded {} to {}\n{}{}{}",
        count(recorded.steps, "step"),
        path.display(),
        recorded.notices.iter().map(|notice| format!("warning: {notice}\n")).collect::<String>(),
        crash.unwrap_or_default(),
        secrets_advice(&recorded.secrets)
    )
}

pub(super) fn secrets_advice(names: &[String]) -> String {
    let flags: String = names.iter().map(|name| format!(" --secret {name}=VALUE")).collect();
    if names.is_empty() { String::new() } else { format!("To replay it, add{flags}") }
}

/// Reads a script as it was written, or as `retake import` stored it.
pub(super) fn script(path: &Path, env: &Env) -> Result<Flow, Failure> {
    retake_script::load_flow(path, env).or_else(|_| {
        let not_a_script =
            || Failure::bad_input("not_a_script", "this is already a recording; replay it instead").about(path);
        inputs::recording(path, env)?.to_flow().ok_or_else(not_a_script)
    })
}

fn failure(error: RecordError, args: &Args, cancel: &Cancel) -> Failure {
    let source = args.script.as_ref().unwrap_or(&args.apk);
    let (failure, partial) = match error {
        RecordError::Input(error) => (Failure::bad_input(error.code(), error).about(source), None),
        RecordError::Write(error) => (Failure::unsaved(&args.output, error), None),
        RecordError::Diverged { reason, partial } => {
            (Failure::with_outcome(Outcome::Diverged, "diverged", reason).about(source), partial)
        }
        // Ctrl-C reaches the device too, which may report its own end first.
        RecordError::Device { error, partial } if error == DeviceError::Cancelled || cancel.is_cancelled() => {
            (Failure::cancelled(), partial)
        }
        RecordError::Device { error, partial } => {
            (Failure::with_outcome(outcome_of(&error), outcome_of(&error).name(), error), partial)
        }
    };
    match partial {
        Some(path) => {
            // What went wrong may be a feed or a source that the device could not give the app.
            let notices = Recording::open(&path).into_iter().flat_map(|recording| recording.notices).take(NOTICES);
            let notices: String = notices.map(|notice| format!("; warning: {notice}")).collect();
            Failure { detail: format!("{failure}{notices}; the steps until then are in {}", path.display()), ..failure }
        }
        None => failure,
    }
}
