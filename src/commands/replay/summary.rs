//! Results in words.

use retake_report::{Outcome, ReplayReport, RunReport, StepStatus};

use crate::output::count;

const STACK_LINES: usize = 12;

pub(super) fn of_replay(replay: &ReplayReport) -> String {
    let with = |status, word: &str| {
        let number = replay.steps.iter().filter(|step| step.status == status).count();
        if number == 0 { String::new() } else { format!(", {number} {word}") }
    };
    let steps = count(replay.steps.len(), "step")
        + &with(StepStatus::Adapted, "adapted")
        + &with(StepStatus::Skipped, "skipped");
    let (outcome, seconds) = (replay.outcome.name(), replay.wall_ms as f64 / 1000.0);
    let mut lines = vec![format!("{outcome:<11} {} on {}: {steps}, {seconds:.1} s", replay.recording, replay.device)];
    lines.extend(replay.ran_on.iter().map(|device| format!("on {device}")).chain(replay.reason.clone()));
    if let Some(crash) = replay.crash.as_ref().filter(|_| replay.outcome != Outcome::Passed) {
        lines.extend(crash.stack.lines().take(STACK_LINES).map(|line| line.replace('\t', "  ")));
    }
    lines.extend(replay.remarks());
    lines.join(&format!("\n{:12}", ""))
}

pub(super) fn of_run(run: &RunReport, viewer: Option<&str>) -> String {
    let passed = run.replays.iter().filter(|replay| replay.outcome == Outcome::Passed).count();
    let report = viewer.map(|path| format!(". Report: {path}")).unwrap_or_default();
    format!("\n{passed} of {} passed{report}", count(run.replays.len(), "replay"))
}
