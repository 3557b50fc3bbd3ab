//! Measures both errors of the verdict: false alarms on seeded walks through unchanged apps, and false passes of their
//! mutants. See docs/figures.md.

mod mutants;
mod mutation;
mod raw;
mod sites;
mod walk;
mod walks;

use std::error::Error;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use clap::Parser;
use retake_apk::SigningKey;
use retake_device::Cancel;
use retake_device_farm::{Farm, FarmSettings, PreparedApp};
use retake_recording::Recording;
use retake_replay::ReplayOptions;
use retake_report::ReplayReport;

type Failure = Box<dyn Error + Send + Sync>;

const PHONE: &str = "pixel-8";
const TABLET: &str = "pixel-tablet";

#[derive(Parser)]
struct Arguments {
    #[arg(value_enum)]
    part: Part,
    #[arg(required = true)]
    apks: Vec<PathBuf>,
    /// The folder for recordings, and for the files of replays that went wrong. A walk that it has is not made again
    #[arg(long)]
    out: PathBuf,
    /// The seeds of each app's walks, as FIRST..LAST. Mutants take the first walk that passes on each of their devices
    #[arg(long, default_value = "1..3", value_parser = seeds)]
    seeds: RangeInclusive<u64>,
    /// How many observable mutants of each app to judge
    #[arg(long, default_value_t = 25)]
    mutants: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Walks,
    Mutants,
}

/// The devices, and where results go.
struct Lab {
    farm: Farm,
    key: SigningKey,
    out: PathBuf,
    cancel: Cancel,
}

fn main() -> Result<(), Failure> {
    let arguments = Arguments::parse();
    let farm = Farm::open(FarmSettings { shares_jvms: true, ..FarmSettings::default() })?.keeping_warm();
    std::fs::create_dir_all(&arguments.out)?;
    let lab = Lab { key: farm.user_key()?, farm, out: arguments.out.clone(), cancel: Cancel::default() };
    match arguments.part {
        Part::Walks => {
            walks::print(&lab.each_app(&arguments.apks, |apk| walks::measure(&lab, apk, arguments.seeds.clone())))
        }
        Part::Mutants => {
            let measure = |apk: &Path| mutants::measure(&lab, apk, arguments.seeds.clone(), arguments.mutants);
            mutants::print(&lab.each_app(&arguments.apks, measure));
        }
    }
    Ok(())
}

impl Lab {
    /// Each app goes to one thread, so that it keeps a warm device. One that cannot be measured is named, and left out.
    fn each_app<T: Send>(
        &self,
        apks: &[PathBuf],
        measure: impl Fn(&Path) -> Result<T, Failure> + Sync,
    ) -> Vec<(String, T)> {
        let (waiting, results) = (Mutex::new(apks.iter()), Mutex::new(Vec::new()));
        let next = || waiting.lock().expect("no thread panics").next();
        let work = || {
            while let Some(apk) = next() {
                match measure(apk) {
                    Ok(result) => results.lock().expect("no thread panics").push((name_of(apk), result)),
                    Err(error) => println!("{} is left out: {error}", name_of(apk)),
                }
            }
        };
        std::thread::scope(|scope| (0..self.farm.capacity()).for_each(|_| _ = scope.spawn(work)));
        let mut results = results.into_inner().expect("no thread panics");
        results.sort_by(|a, b| a.0.cmp(&b.0));
        results
    }

    /// Replays as `retake replay` does, into a folder with this name.
    fn replay(
        &self,
        app: &PreparedApp,
        recording: &Recording,
        device: &str,
        name: &str,
    ) -> Result<(ReplayReport, PathBuf), Failure> {
        let folder = self.out.join(name.replace(|c: char| !c.is_alphanumeric() && c != '.', "-"));
        std::fs::remove_dir_all(&folder).ok();
        let report =
            self.farm.replay(app, &device.parse()?, recording, &ReplayOptions::default(), &folder, &self.cancel)?;
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("report.json"), serde_json::to_vec_pretty(&report)?)?;
        Ok((report, folder))
    }
}

fn name_of(apk: &Path) -> String {
    apk.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, Failure> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    Ok(first.parse()?..=last.parse()?)
}
