//! The results as Markdown.

use std::collections::BTreeSet;

use crate::baseline::Baseline;
use crate::cases::{BUILDS, Case, DEVICES, PHONE, Part, TABLET};
use crate::scenario::{self, Scenario};
use crate::trial::{Bench, Verdict};

type Row<'a> = (&'a Case<'a>, Verdict);

pub fn all(bench: &Bench, scenarios: &[Scenario], rows: &[Row]) -> String {
    let scenarios: Vec<_> = scenarios.iter().filter(|scenario| scenario.app != BUILDS.0).collect();
    let differs = |scenario: &&&Scenario| {
        let [phone, tablet] = [PHONE, TABLET].map(|device| bench.recording(scenario, device).ok());
        phone.zip(tablet).is_some_and(|(phone, tablet)| scenario::differs(&phone, &tablet))
    };
    let differing: BTreeSet<&str> = scenarios.iter().filter(differs).map(|scenario| scenario.name.as_str()).collect();
    let apps: BTreeSet<&str> = scenarios.iter().map(|scenario| scenario.app.as_str()).collect();
    let mut lines = vec![format!(
        "{} scenarios over {} apps; {} differ between phone and tablet.\n",
        scenarios.len(),
        apps.len(),
        differing.len()
    )];

    lines
        .push("| Recorded on | Replayed on | Retake | Scaled coordinates | Id or text |\n|---|---|---|---|---|".into());
    let mut line = |from: &str, to: &str, counts: &dyn Fn(&Case) -> bool| {
        let methods = [None].into_iter().chain(Baseline::ALL.map(Some));
        let is_plain = |case: &Case| matches!(case.part, Part::Devices | Part::Baselines);
        let rates = methods.map(|how| rate(rows, &|case| is_plain(case) && case.baseline == how && counts(case)));
        lines.push(format!("| {from} | {to} | {} |", rates.collect::<Vec<_>>().join(" | ")));
    };
    for (from, to) in [PHONE, TABLET].into_iter().flat_map(|from| DEVICES.map(|to| (from, to))) {
        line(from, to, &|case| (case.from, case.to) == (from, to));
    }
    line("either", "the same", &|case| case.from == case.to);
    line("either", "any other", &|case| case.from != case.to);
    line("either", "any other, where screens differ", &|case| {
        case.from != case.to && differing.contains(case.scenario.name.as_str())
    });

    lines.push(format!("\nAnother locale and font scale: {}", rate(rows, &|case| case.part == Part::Locale)));
    lines.push(format!("Taken for another build: {}", rate(rows, &|case| case.part == Part::Rebuilt)));
    lines.push(format!("A later build: {}", rate(rows, &|case| case.part == Part::LaterBuild)));
    let faults = || rows.iter().filter(|(case, _)| case.fault.is_some());
    let caught = faults().filter(|(_, verdict)| matches!(verdict, Verdict::Failed(_))).count();
    lines.push(format!("Faults caught: {caught} of {}\n", faults().count()));
    let notes: BTreeSet<String> = rows.iter().filter_map(note).collect();
    lines.into_iter().chain(notes).map(|line| line + "\n").collect()
}

fn rate(rows: &[Row], counts: &dyn Fn(&Case) -> bool) -> String {
    let verdicts: Vec<_> = rows.iter().filter(|(case, _)| counts(case)).map(|(_, verdict)| verdict).collect();
    let passed = verdicts.iter().filter(|&&verdict| *verdict == Verdict::Passed).count();
    match verdicts.len() {
        0 => "not run".to_owned(),
        all => format!("{:.1}% ({passed} of {all})", passed as f32 * 100.0 / all as f32),
    }
}

/// For whatever did not go as it should.
fn note((case, verdict): &Row) -> Option<String> {
    match verdict {
        Verdict::Void(why) if case.fault.is_none() => {
            Some(format!("- VOID {} on {}: {why}", case.scenario.name, case.from))
        }
        Verdict::Void(why) => Some(format!("- VOID {}: {why}", case.name())),
        Verdict::FalsePass(why) => Some(format!("- FALSE PASS {}: {why}", case.name())),
        Verdict::Passed if case.fault.is_some() => Some(format!("- FALSE PASS {}", case.name())),
        Verdict::Failed(why) if case.fault.is_none() && case.baseline.is_none() => {
            Some(format!("- {}: {why}", case.name()))
        }
        _ => None,
    }
}
