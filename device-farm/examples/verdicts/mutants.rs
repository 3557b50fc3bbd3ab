//! Replays a walk on mutants of its app. One that differs from the unchanged app in any way must not pass.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;

use retake_device::{DeviceFactory, ProbeSetup, Probes};
use retake_device_farm::{Farm, FarmSettings, PreparedApp};
use retake_dex::Dex;
use retake_recording::Recording;
use retake_replay::{Purpose, ReplayOptions, observe};
use retake_report::Outcome;
use retake_verdict::Outputs;

use crate::mutation::{self, OPERATORS, Site};
use crate::raw::Raw;
use crate::{Failure, Lab, PHONE, TABLET, name_of, sites, walk};

/// Each observable mutant is replayed on the next of these too.
const OTHERS: [&str; 2] = [TABLET, "pixel-8,locale=de"];
/// An app is given up after so many mutants for each observable one that is asked for.
const TRIES_FOR_EACH: usize = 3;
/// No method gives more mutants than this, so that an app's come from many.
const MOST_OF_A_METHOD: usize = 10;
/// After so many mutants in a row that change nothing, a method is no likelier than any other.
const MOST_MISSES: i32 = 2;
const SEED: u64 = 18;

#[derive(Default, Clone)]
pub struct Tally {
    tried: usize,
    /// The outcome of each observable mutant on the recording's device.
    own: Vec<Outcome>,
    /// The same for each of the other devices.
    others: [Vec<Outcome>; 2],
    /// Mutants that changed nothing, and still did not pass.
    false_alarms: usize,
}

/// A walk, and the unchanged app's replay of it.
struct Subject {
    name: String,
    recording: Recording,
    baseline: Raw,
    /// The parts that differ between two replays of the unchanged app, one of it packed anew as a mutant is.
    noise: BTreeSet<String>,
    /// The sites of each method.
    sites: Vec<Vec<Site>>,
}

pub fn measure(lab: &Lab, apk: &Path, seeds: RangeInclusive<u64>, wanted: usize) -> Result<Tally, Failure> {
    let (app, files) = (lab.farm.prepare(apk, &lab.key)?, mutation::dex_files(apk)?);
    let dexes = files.iter().map(|file| Ok(Dex::parse(file)?.remove(0))).collect::<Result<Vec<_>, Failure>>()?;
    let mut subjects = seeds.filter_map(|seed| {
        subject(lab, apk, &app, &dexes, seed).inspect_err(|why| println!("{}-{seed}: {why}", name_of(apk))).ok()
    });
    let mut subject = subjects.next().ok_or("none of its walks will do")?;
    let (mut tally, mut random) = (Tally::default(), fastrand::Rng::with_seed(SEED));
    let mut methods: Vec<_> = std::mem::take(&mut subject.sites).into_iter().map(|sites| (sites, 0_i32)).collect();
    for (sites, _) in &mut methods {
        random.shuffle(sites);
        sites.sort_by_key(|site| !site.is_promising);
        sites.truncate(MOST_OF_A_METHOD);
    }
    for operator in OPERATORS.into_iter().cycle().take(wanted * TRIES_FOR_EACH * OPERATORS.len()) {
        // A method goes on while its mutants are observable, up to its share. One whose are not waits for the others.
        random.shuffle(&mut methods);
        let candidates = methods.iter_mut().filter_map(|(sites, misses)| {
            let place = sites.iter().position(|site| site.operator == operator)?;
            Some((*misses + if sites[place].is_promising { 0 } else { MOST_MISSES }, place, sites, misses))
        });
        // An operator with nothing left that is likely to show takes one turn in several.
        let best =
            candidates.min_by_key(|(rank, ..)| *rank).filter(|(rank, ..)| *rank < MOST_MISSES || random.u8(..4) == 0);
        let Some((_, place, sites, misses)) = best else { continue };
        let (site, copy, known) = (sites.remove(place), tempfile::NamedTempFile::new_in(&lab.out)?, tally.own.len());
        mutation::repack(apk, Some(&mutation::mutate(&dexes, &site)?), copy.path())?;
        judge(lab, &lab.farm.prepare(copy.path(), &lab.key)?, &subject, &site, &mut tally)?;
        *misses = if tally.own.len() > known { -1 } else { *misses + 1 };
        if tally.own.len() == wanted || tally.tried == wanted * TRIES_FOR_EACH {
            break;
        }
    }
    println!("{}: {} observable of {} mutants", subject.name, tally.own.len(), tally.tried);
    Ok(tally)
}

fn subject(lab: &Lab, apk: &Path, app: &PreparedApp, dexes: &[Dex], seed: u64) -> Result<Subject, Failure> {
    let (name, recording) = (format!("{}-{seed}", name_of(apk)), walk::recording(lab, apk, app, seed)?);
    if recording.header.device.as_ref().is_none_or(|device| device.name != PHONE) {
        return Err("it was made on another device".into());
    }
    let passing = |app: &PreparedApp, device: &str| -> Result<Raw, Failure> {
        let (report, folder) = lab.replay(app, &recording, device, &format!("{name} unchanged"))?;
        let why =
            || format!("the unchanged app does not pass on {device}: {}", report.reason.clone().unwrap_or_default());
        if report.outcome == Outcome::Passed { Raw::read(&folder) } else { Err(why().into()) }
    };
    OTHERS.into_iter().try_for_each(|device| passing(app, device).map(drop))?;
    let copy = tempfile::NamedTempFile::new_in(&lab.out)?;
    mutation::repack(apk, None, copy.path())?;
    let (baseline, again) = (passing(&lab.farm.prepare(copy.path(), &lab.key)?, PHONE)?, passing(app, PHONE)?);

    let profile = PHONE.parse()?;
    // A JVM keeps classes with probes by their names, so it must not have run another app.
    let unshared = Farm::open(FarmSettings::default())?;
    let mut device = unshared
        .search_devices(app, &profile, Some(&lab.key), &lab.cancel)
        .device(ProbeSetup::Probed(Probes::Methods))?;
    let mut calls = HashMap::new();
    for (key, count) in observe(device.as_mut(), &recording, &ReplayOptions::default(), Purpose::Verdict)?
        .probed
        .into_iter()
        .flat_map(|it| it.hits)
    {
        *calls.entry(key).or_default() += count;
    }
    let screens = recording.steps.iter().filter_map(|step| recording.screen(step.after?.screen).ok());
    let mut shown: HashSet<String> = screens
        .flat_map(|it| it.windows)
        .flat_map(|it| it.nodes)
        .filter_map(|node| Some(node.label()?.to_owned()))
        .collect();
    shown.extend(Outputs::of(&recording, &Default::default())?.all.into_iter().map(|output| output.wording.text));
    let sites = sites::by_method(dexes, &app.identity.package, &calls, &shown)?;
    Ok(Subject { name, noise: baseline.differences(&again), recording, baseline, sites })
}

fn judge(lab: &Lab, mutant: &PreparedApp, subject: &Subject, site: &Site, tally: &mut Tally) -> Result<(), Failure> {
    tally.tried += 1;
    let replay = |device: &str| {
        lab.replay(mutant, &subject.recording, device, &format!("{} mutant {} on {device}", subject.name, tally.tried))
    };
    let describe = |device: &str| {
        format!("{} mutant {} on {device}, {:?} in {}", subject.name, tally.tried, site.operator, site.place)
    };
    let (report, folder) = replay(PHONE)?;
    let differences = &subject.baseline.differences(&Raw::read(&folder)?) - &subject.noise;
    match (differences.is_empty(), report.outcome) {
        (false, Outcome::Passed) => println!("MISSED: {}: {differences:?} differ", describe(PHONE)),
        (true, outcome) if outcome != Outcome::Passed => {
            println!("FALSE ALARM: {}: {:?}", describe(PHONE), report.reason)
        }
        _ => std::fs::remove_dir_all(folder)?,
    }
    eprintln!("{}: {} parts differ, {}", describe(PHONE), differences.len(), report.outcome.name());
    if differences.is_empty() {
        tally.false_alarms += usize::from(report.outcome != Outcome::Passed);
        return Ok(());
    }
    let other = tally.own.len() % OTHERS.len();
    let (elsewhere, folder) = replay(OTHERS[other])?;
    match elsewhere.outcome {
        Outcome::Passed => println!("MISSED: {}: {:?}", describe(OTHERS[other]), report.reason),
        _ => std::fs::remove_dir_all(folder)?,
    }
    tally.own.push(report.outcome);
    tally.others[other].push(elsewhere.outcome);
    Ok(())
}

pub fn print(results: &[(String, Tally)]) {
    println!(
        "\n| App | Mutants | Observable | Crashed | Diverged | Passed | Passed on {} | False alarms |",
        OTHERS.join(" | Passed on ")
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut all = Tally::default();
    for (_, tally) in results {
        (all.tried, all.false_alarms) = (all.tried + tally.tried, all.false_alarms + tally.false_alarms);
        all.own.extend(&tally.own);
        all.others.iter_mut().zip(&tally.others).for_each(|(all, own)| all.extend(own));
    }
    for (name, Tally { tried, own, others, false_alarms }) in results.iter().chain([&("All".to_owned(), all)]) {
        let count = |outcomes: &[Outcome], wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
        let own_cells =
            [Outcome::Crashed, Outcome::Diverged, Outcome::Passed].map(|outcome| count(own, outcome).to_string());
        let others =
            others.each_ref().map(|outcomes| format!("{} of {}", count(outcomes, Outcome::Passed), outcomes.len()));
        println!(
            "| {name} | {tried} | {} | {} | {} | {false_alarms} |",
            own.len(),
            own_cells.join(" | "),
            others.join(" | ")
        );
    }
}
