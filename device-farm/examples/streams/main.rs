//! Measures what recording and replaying an app's sources costs, and how exact it is. See docs/figures.md.

mod cost;
mod load;
mod usage;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use retake_device_farm::{Farm, FarmSettings};

type Failure = Box<dyn Error>;

#[derive(Parser)]
enum Measure {
    /// The processor time of an app with the hooks off, with them recording, and with snapshots too
    Cost {
        apk: PathBuf,
        recording: PathBuf,
        #[arg(long, default_value_t = 21)]
        rounds: usize,
    },
    /// Whether fast sources are recorded and replayed with nothing lost
    Rate,
    /// How near to its recorded time input lands on the wall clock
    Timing,
    /// The memory of a 30-minute recording over that of a 3-minute one
    Memory,
}

fn main() -> Result<(), Failure> {
    let (measure, farm) = (Measure::parse(), Farm::open(FarmSettings::default())?);
    match measure {
        Measure::Cost { apk, recording, rounds } => cost::measure(&farm.keeping_warm(), &apk, &recording, rounds),
        Measure::Rate => load::Probe::new(farm)?.rate(),
        Measure::Timing => load::Probe::new(farm)?.timing(),
        Measure::Memory => load::Probe::new(farm)?.memory(),
    }
}
