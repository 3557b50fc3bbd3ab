use retake_report::{Outcome, ReplayReport, junit, markdown};

use crate::{replay, run};

/// Makes a replay with one difference after each step.
fn differing(outcome: Outcome, differences: &[&str]) -> ReplayReport {
    let mut report = replay("pixel-8", "pay", outcome, differences.len());
    for (step, &difference) in report.steps.iter_mut().zip(differences) {
        step.differences = vec![difference.to_owned()];
    }
    report
}

#[test]
fn a_passing_replay_shows_its_differences_as_allowed_in_every_report() {
    let passed = differing(Outcome::Passed, &["another receipt"]);
    let remark = "allowed difference after step 1: another receipt";
    assert_eq!(passed.remarks(), [remark]);
    let run = run(vec![passed]);
    assert!(junit(&run).contains(&format!("<system-out>{remark}</system-out>")));
    assert!(markdown(&run, None).contains(remark));
}

#[test]
fn the_difference_that_a_replay_diverged_for_is_not_repeated() {
    let mut diverged = differing(Outcome::Diverged, &["another receipt", "another\ntotal"]);
    diverged.reason = Some("step 2 (Tap \"Pay\"): another total".to_owned());
    assert_eq!(diverged.remarks(), ["allowed difference after step 1: another receipt"]);
}

#[test]
fn a_difference_that_may_count_is_not_called_allowed() {
    for outcome in [Outcome::Crashed, Outcome::Diverged, Outcome::Inconclusive] {
        assert_eq!(differing(outcome, &["another total"]).remarks(), ["differs after step 1: another total"]);
    }
}
