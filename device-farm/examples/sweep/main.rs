//! Runs real apps on the virtual device, and prints what happened as a Markdown table. See docs/figures.md.

mod activities;
mod sheet;
mod walk;

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Parser;
use retake_device::{Cancel, Device, DeviceError, Event, Profile, Until};
use retake_device_farm::{Farm, FarmSettings};

type Failure = Box<dyn Error + Send + Sync>;

#[derive(Parser)]
struct Arguments {
    #[arg(value_enum)]
    sweep: Sweep,
    #[arg(required = true)]
    apks: Vec<PathBuf>,
    /// The folder for contact sheets and logs
    #[arg(long)]
    out: PathBuf,
    #[arg(short, long = "device", default_values = ["pixel-8", "pixel-tablet"])]
    devices: Vec<Profile>,
    #[arg(long, default_value_t = 200)]
    steps: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Only the activities whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
}

#[derive(Clone, clap::ValueEnum)]
enum Sweep {
    /// Take random steps in each app on each device
    Walk,
    /// Open each activity of each app on the first device
    Activities,
}

fn main() -> Result<(), Failure> {
    let (arguments, farm) = (Arguments::parse(), Farm::open(FarmSettings::default())?);
    fs::create_dir_all(&arguments.out)?;
    match arguments.sweep {
        Sweep::Walk => walk::sweep(&farm, &arguments),
        Sweep::Activities => activities::sweep(&farm, &arguments),
    }
}

/// One app on one device, with its log going to a file.
struct Trial {
    device: Box<dyn Device + Send>,
    log: File,
}

impl Trial {
    fn start(farm: &Farm, apk: &Path, profile: &Profile, log: &Path) -> Result<Self, Failure> {
        let app = farm.prepare(apk, &farm.user_key()?)?;
        Ok(Self { device: farm.device(&app, profile, &Cancel::default())?, log: File::create(log)? })
    }

    fn settle(&mut self) -> Result<(), DeviceError> {
        self.device.advance(Until::Settled { quiet: 300, limit: 1000 })
    }

    fn note(&mut self, text: &str) -> std::io::Result<()> {
        for event in self.device.take_events() {
            if let Event::Log(line) = event {
                writeln!(self.log, "{line}")?;
            }
        }
        writeln!(self.log, "== {text}")
    }
}

/// One line, which says whose fault it is.
fn verdict(error: &DeviceError) -> String {
    let text = match error {
        DeviceError::Crashed(crash) => {
            let origin = retake_recording::journal::crash_origin(&crash.stack).unwrap_or_default();
            format!("crashed: {} in {origin}", crash.exception)
        }
        DeviceError::Exited(_) => "exited".to_owned(),
        DeviceError::Unsupported(what) | DeviceError::OverLimit(what) => format!("unsupported: {what}"),
        other => format!("OUR FAULT: {other}"),
    };
    text.replace(['\n', '|'], " ").chars().take(300).collect()
}

fn name_of(apk: &Path) -> String {
    apk.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
