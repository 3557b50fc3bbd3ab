//! Measures how recordings replay on other devices, beside two baselines. See docs/figures.md.

mod baseline;
mod cases;
mod sabotage;
mod scenario;
mod tables;
mod trial;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use cases::{Case, Part};
use clap::Parser;
use retake_device_farm::{Farm, FarmSettings};
use scenario::Scenario;
use trial::{Bench, Verdict};

type Failure = Box<dyn Error + Send + Sync>;

/// More false alarms than this on other devices, in percent, would teach a team to ignore red.
const MAX_FAILED_PERCENT: usize = 3;

#[derive(Parser)]
struct Arguments {
    /// The folder that has NAME.apk for each folder of tests/scenarios
    apps: PathBuf,
    /// The folder for recordings, results and the files of failed replays. What it holds is not done again
    #[arg(long)]
    out: PathBuf,
    /// Only the scenarios whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "devices,locale,rebuilt,later-build,faults,baselines"
    )]
    parts: Vec<Part>,
    /// Try again what failed before
    #[arg(long)]
    retry: bool,
    /// Replay nothing, and say which scenarios cannot be recorded
    #[arg(long)]
    record_only: bool,
}

fn main() -> Result<(), Failure> {
    let arguments = Arguments::parse();
    let is_wanted = |scenario: &Scenario| {
        arguments.only.is_empty() || arguments.only.iter().any(|part| scenario.name.contains(part))
    };
    let scenarios: Vec<Scenario> = Scenario::all()?.into_iter().filter(is_wanted).collect();
    let farm = Farm::open(FarmSettings { shares_jvms: true, ..FarmSettings::default() })?.keeping_warm();
    let bench = Bench::new(farm, &arguments.apps, &arguments.out)?;
    let cases = cases::all(&scenarios, &arguments.parts)?;

    let recordings: Vec<_> = cases.iter().map(|case| ((&case.scenario.app, case.from), case.scenario)).collect();
    in_groups(&bench, recordings, |(_, device), scenario| bench.record(scenario, device));
    let verdicts = Mutex::new(Vec::<(&Case, Verdict)>::new());
    in_groups(&bench, cases.iter().map(|case| ((&case.app, &case.to), case)).collect(), |_, case| {
        let verdict = match bench.task(case) {
            Err(why) => Verdict::Void(why.to_string()),
            Ok(_) if arguments.record_only => return,
            Ok((recording, goal)) => bench.verdict(case, &recording, &goal, arguments.retry),
        };
        verdicts.lock().expect("no trial panics").push((case, verdict));
    });

    let mut verdicts = verdicts.into_inner().expect("no trial panics");
    verdicts.sort_by_key(|(case, _)| case.name());
    print!("{}", tables::all(&bench, &scenarios, &verdicts));
    let fidelity = bench.fidelity()?;
    println!("\nFidelity on the same device: {} of {} snapshots", fidelity.matched, fidelity.checked);
    check(&verdicts)
}

/// Fails unless the verdicts are as good as docs/adaptation.md says that they must be.
fn check(verdicts: &[(&Case, Verdict)]) -> Result<(), Failure> {
    let (mut across, mut failed) = (0, 0);
    for (case, verdict) in verdicts.iter().filter(|(case, _)| case.baseline.is_none()) {
        let is_unchanged = matches!(case.part, Part::Devices | Part::Rebuilt);
        match verdict {
            Verdict::Failed(_) if case.fault.is_some() => {}
            Verdict::Passed if case.fault.is_none() => across += usize::from(is_unchanged && case.from != case.to),
            Verdict::Failed(_) if !is_unchanged => {}
            Verdict::Failed(_) if case.from != case.to => (across, failed) = (across + 1, failed + 1),
            _ => return Err(format!("{} went wrong", case.name()).into()),
        }
    }
    if failed * 100 > across * MAX_FAILED_PERCENT {
        return Err(format!("{failed} of {across} replays on other devices did not pass").into());
    }
    Ok(())
}

/// The items of one key go to one thread in turn, so that they share a warm device.
fn in_groups<K: Ord + Sync, T: Sync + Copy>(bench: &Bench, items: Vec<(K, T)>, work: impl Fn(&K, T) + Sync) {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|(key, item)| groups.entry(key).or_default().push(item));
    let (groups, next) = (Vec::from_iter(groups), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for _ in 0..bench.farm.capacity() {
            scope.spawn(|| {
                while let Some((key, items)) = groups.get(next.fetch_add(1, Ordering::Relaxed)) {
                    items.iter().for_each(|&item| work(key, item));
                }
            });
        }
    });
}
