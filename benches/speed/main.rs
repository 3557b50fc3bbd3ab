//! Retake beside its baselines. `docs/performance.md` gives the method.

mod apps;
mod matrix;
mod process;
mod rows;
mod server;
mod spike;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::apps::{APPS, Subject};
use crate::spike::Spike;

#[derive(Parser)]
struct Arguments {
    /// The program that runs an app on plain Robolectric
    #[arg(long, value_name = "FILE")]
    spike: PathBuf,
    /// The folder that holds apidemos-5.0.0.apk, forecastie.apk and squircle.apk
    #[arg(long, value_name = "DIR", env = "RETAKE_TEST_APPS")]
    apps: PathBuf,
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Measure only these
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Measure only on this app
    #[arg(long)]
    app: Option<String>,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Translation,
    /// Starts and steps.
    Replay,
    Matrix,
    Memory,
}

/// One round of one row: Retake's seconds and the baseline's.
pub struct Sample {
    what: &'static str,
    ours: f64,
    baseline: f64,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let is_wanted = |part| arguments.only.is_empty() || arguments.only.contains(&part);
    let (spike, mut notes) = (Spike::new(&arguments.spike)?, Vec::new());
    println!("| What | App | Retake | Baseline | Times faster | Least and most |\n|---|---|--:|--:|--:|--:|");
    for app in APPS.iter().filter(|app| arguments.app.as_ref().is_none_or(|name| name == app.name)) {
        let (subject, mut samples) = (Subject::new(app, &arguments.apps)?, Vec::new());
        for _ in 0..arguments.rounds {
            if is_wanted(Part::Translation) {
                samples.push(rows::translation(&subject, &spike)?);
            }
            if is_wanted(Part::Replay) {
                samples.extend(rows::replays(&subject, &spike)?);
            }
        }
        // Each of these is dozens of replays already.
        if is_wanted(Part::Matrix) {
            let (sample, likeness) = matrix::measure(&subject)?;
            samples.push(sample);
            notes.push(format!("{}: {likeness}", app.name));
        }
        if is_wanted(Part::Memory) {
            notes.push(format!("{}: {}", app.name, rows::memory(&subject)?));
        }
        print(app.name, samples);
    }
    notes.iter().for_each(|note| println!("\n{note}"));
    Ok(())
}

fn print(app: &str, mut samples: Vec<Sample>) {
    while let Some(what) = samples.first().map(|first| first.what) {
        let row: Vec<_> = samples.extract_if(.., |sample| sample.what == what).collect();
        let spread = |value: fn(&Sample) -> f64| {
            let mut values: Vec<_> = row.iter().map(value).collect();
            values.sort_by(f64::total_cmp);
            [values[0], values[values.len() / 2], values[values.len() - 1]]
        };
        let ([_, ours, _], [_, baseline, _]) = (spread(|it| it.ours), spread(|it| it.baseline));
        let [least, ratio, most] = spread(|it| it.baseline / it.ours);
        println!("| {what} | {app} | {ours:.3} s | {baseline:.3} s | {ratio:.1} | {least:.1} to {most:.1} |");
    }
}
