//! Measures exploration on real apps, and prints the tables of docs/figures.md.

mod speed;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use rayon::prelude::*;
use retake_device::{Cancel, DeviceFactory, ProbeSetup, Profile};
use retake_device_farm::{Farm, FarmSettings};
use retake_explore::{ExploreContext, ExploreOptions, StrategyName, explore};
use retake_recording::Recording;
use retake_replay::{Purpose, ReplayOptions, observe};
use retake_report::Outcome;
use retake_report::search::{CrashVerdict, Exploration, Finding};

type Outcomes<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Parser)]
struct Arguments {
    apks: Vec<PathBuf>,
    /// Results that are there already are kept
    #[arg(long, default_value = "target/explore")]
    out: PathBuf,
    #[arg(long, default_value_t = 500)]
    actions: usize,
    #[arg(long, default_value_t = 3)]
    seeds: u64,
    /// How often to replay each verified finding
    #[arg(long, default_value_t = 20)]
    replays: usize,
    /// Measure speed instead, beside bare steps on the same device
    #[arg(long)]
    speed: bool,
}

struct Row {
    name: String,
    guided: Vec<Exploration>,
    random: Vec<Exploration>,
    /// Each distinct finding, with how often it recurred if it is verified.
    findings: Vec<(Finding, usize)>,
}

fn measure(farm: &Farm, apk: &Path, arguments: &Arguments) -> Outcomes<Row> {
    let (key, profile, cancel) = (farm.user_key()?, "pixel-8".parse::<Profile>()?, Cancel::default());
    let (name, app) = (apk.file_stem().unwrap_or_default().display().to_string(), farm.prepare(apk, &key)?);
    let device_factory = farm.search_devices(&app, &profile, Some(&key), &cancel);
    let mut row = Row { name, guided: Vec::new(), random: Vec::new(), findings: Vec::new() };
    for (strategy, seed) in [StrategyName::Guided, StrategyName::Random]
        .into_iter()
        .flat_map(|it| (1..=arguments.seeds).map(move |seed| (it, seed)))
    {
        let out = arguments.out.join(format!("{}-{strategy:?}-{seed}", row.name));
        let (file, proves) = (out.join("report.json"), strategy == StrategyName::Guided);
        if !file.exists() {
            let options =
                ExploreOptions { actions: arguments.actions, seed, strategy, proves, ..ExploreOptions::default() };
            let subject = ExploreContext {
                device_factory: &device_factory,
                device: &profile.name,
                app: &app.report.app,
                identity: &app.identity,
                options: &options,
                out: &out,
                progress: &|_| {},
            };
            fs::write(&file, serde_json::to_vec(&explore(subject, None)?)?)?;
        }
        let found: Exploration = serde_json::from_slice(&fs::read(file)?)?;
        for finding in &found.findings {
            if row
                .findings
                .iter()
                .all(|(known, _)| known.signature != finding.signature || known.verdict > finding.verdict)
            {
                let proof = finding.recording.as_ref().filter(|_| finding.verdict == CrashVerdict::Verified);
                let recurred =
                    proof.map(|path| recurrences(&device_factory, &out.join(path), arguments.replays)).transpose()?;
                row.findings.retain(|(known, _)| known.signature != finding.signature);
                row.findings.push((finding.clone(), recurred.unwrap_or(0)));
            }
        }
        if proves { &mut row.guided } else { &mut row.random }.push(found);
    }
    Ok(row)
}

fn recurrences(device_factory: &dyn DeviceFactory, file: &Path, replays: usize) -> Outcomes<usize> {
    let (recording, options) =
        (Recording::open(file)?, ReplayOptions { expect_crash: true, ..ReplayOptions::default() });
    let replay = |_| {
        Ok(usize::from(
            observe(device_factory.device(ProbeSetup::Plain)?.as_mut(), &recording, &options, Purpose::Verdict)?
                .report
                .outcome
                == Outcome::Passed,
        ))
    };
    (0..replays).map(replay).sum()
}

fn mean<T>(all: &[T], value: impl Fn(&T) -> f64) -> f64 {
    all.iter().map(value).sum::<f64>() / all.len() as f64
}

fn main() -> Outcomes<()> {
    let (arguments, farm) = (Arguments::parse(), Farm::open(FarmSettings::default())?.keeping_warm());
    if arguments.speed {
        println!("{}", speed::HEADING);
        return arguments
            .apks
            .iter()
            .try_for_each(|apk| speed::row(&farm, apk, arguments.actions).map(|row| println!("{row}")));
    }
    let measured = |apk: &PathBuf| {
        measure(&farm, apk, &arguments).inspect_err(|error| println!("{}: {error}", apk.display())).ok()
    };
    let rows: Vec<_> = arguments.apks.par_iter().with_max_len(1).filter_map(measured).collect();
    let share = |row: &Row| mean(&row.guided, |it| it.activities.visited as f64 * 100.0 / it.activities.total as f64);
    let methods = |all: &[Exploration]| mean(all, |it| it.devices[0].methods as f64);
    println!("| App | Activities | Visited | Methods, guided | Methods, random |\n|---|--:|--:|--:|--:|");
    for row in &rows {
        println!(
            "| {} | {} | {:.0}% | {:.0} | {:.0} |",
            row.name,
            row.guided[0].activities.total,
            share(row),
            methods(&row.guided),
            methods(&row.random)
        );
    }
    println!(
        "| Mean | | {:.1}% | {:.2} times random | |\n",
        mean(&rows, share),
        mean(&rows, |row| methods(&row.guided) / methods(&row.random))
    );
    for (name, (finding, recurred)) in
        rows.iter().flat_map(|row| row.findings.iter().map(|finding| (&row.name, finding)))
    {
        println!(
            "{name}: {}, recurs {recurred} times: {}: {}",
            finding.verdict.name(),
            finding.signature,
            finding.steps.join(" > ")
        );
    }
    let all: Vec<_> = rows.iter().flat_map(|row| &row.guided).flat_map(|found| &found.findings).collect();
    let verified: Vec<_> = all.iter().filter(|finding| finding.verdict == CrashVerdict::Verified).collect();
    let definite =
        all.iter().filter(|finding| matches!(finding.verdict, CrashVerdict::Verified | CrashVerdict::Pruned)).count();
    let (before, after) =
        (mean(&verified, |finding| finding.found_after as f64), mean(&verified, |finding| finding.steps.len() as f64));
    println!(
        "\n{definite} of {} verdicts are definite. {} verified traces go from {before:.1} actions to {after:.1}",
        all.len(),
        verified.len()
    );
    Ok(())
}
