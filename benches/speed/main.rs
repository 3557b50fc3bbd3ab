//! Retake beside its baselines. `docs/figures.md` gives the method and the results.

mod apps;
mod matrix;
mod process;
mod rows;
mod server;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::apps::{APPS, Subject};

#[derive(Parser)]
struct Arguments {
    /// The folder of apidemos-5.0.0.apk, forecastie.apk and squircle.apk. One that it lacks is left out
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

/// One round of one row: Retake's seconds and the baseline's, if it has one.
pub struct Sample {
    what: &'static str,
    ours: f64,
    baseline: Option<f64>,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let is_wanted = |part| arguments.only.is_empty() || arguments.only.contains(&part);
    let mut notes = Vec::new();
    println!("| What | App | Retake | Baseline | Times faster | Least and most |\n|---|---|--:|--:|--:|--:|");
    for app in APPS.iter().filter(|app| arguments.app.as_ref().is_none_or(|name| name == app.name)) {
        let apk = arguments.apps.join(format!("{}.apk", app.name));
        if !apk.exists() {
            notes.push(format!("{}: left out, as there is no {}", app.name, apk.display()));
            continue;
        }
        let (subject, mut samples) = (Subject::new(app, &apk)?, Vec::new());
        for _ in 0..arguments.rounds {
            if is_wanted(Part::Translation) {
                samples.push(rows::translation(&subject)?);
            }
            if is_wanted(Part::Replay) {
                samples.extend(rows::replays(&subject)?);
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
        let spread = |value: fn(&Sample) -> Option<f64>| {
            let mut values: Vec<_> = row.iter().filter_map(value).collect();
            values.sort_by(f64::total_cmp);
            Some([*values.first()?, values[values.len() / 2], *values.last()?])
        };
        let ours = spread(|it| Some(it.ours)).map_or(f64::NAN, |[_, median, _]| median);
        let comparison = match (spread(|it| it.baseline), spread(|it| Some(it.baseline? / it.ours))) {
            (Some([_, baseline, _]), Some([least, ratio, most])) => {
                format!("{baseline:.3} s | {ratio:.1} | {least:.1} to {most:.1}")
            }
            _ => " | | ".to_owned(),
        };
        println!("| {what} | {app} | {ours:.3} s | {comparison} |");
    }
}
