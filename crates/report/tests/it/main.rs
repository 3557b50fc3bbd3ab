#![allow(clippy::unwrap_used)]

mod junit;
mod mask;
mod remarks;
mod viewer;

use retake_report::{CrashReport, Outcome, ReplayReport, RunReport, StepReport, StepStatus};

/// A replay of `steps` steps, whose last one failed unless it passed.
fn replay(device: &str, recording: &str, outcome: Outcome, steps: usize) -> ReplayReport {
    let failed_step = steps.checked_sub(1).filter(|_| outcome != Outcome::Passed);
    let step = |index| StepReport {
        description: format!("Tap \"Item {index}\""),
        status: if Some(index) == failed_step { StepStatus::Failed } else { StepStatus::Done },
        frame: Some(format!("{device}/{index}.png")),
        ..StepReport::default()
    };
    ReplayReport {
        reason: (outcome != Outcome::Passed).then(|| format!("it {}", outcome.name())),
        failed_step,
        wall_ms: 1500,
        steps: (0..steps).map(step).collect(),
        ..ReplayReport::not_started(device, recording, outcome, String::new())
    }
}

fn crash(text: &str) -> Option<CrashReport> {
    Some(CrashReport { exception: text.into(), message: Some(text.into()), stack: text.into(), recorded: false })
}

fn run(replays: Vec<ReplayReport>) -> RunReport {
    RunReport { outcome: Outcome::of_run(replays.iter().map(|replay| replay.outcome)).unwrap(), replays }
}

#[test]
fn markdown_puts_failures_first_and_keeps_app_text_literal() {
    let mut bad = replay("pixel-c", "a", Outcome::Diverged, 1);
    bad.reason = Some("` | [x](y)\n@all".into());
    let text = retake_report::markdown(&run(vec![replay("pixel", "a", Outcome::Passed, 1), bad]), Some("http://x/r"));
    let expected = "### Retake: diverged\n\n1 of 2 replays passed. [Watch the run](<http://x/r>)\n\n\
        | Recording | Device | Outcome | Reason |\n|---|---|---|---|\n\
        | `a` | `pixel-c` | diverged | `' ¦ [x](y) @all` |\n| `a` | `pixel` | passed |  |\n";
    assert_eq!(text, expected);
}
