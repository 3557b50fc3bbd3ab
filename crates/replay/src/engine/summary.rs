//! Puts a verdict in its replay's report.

use std::collections::HashSet;

use retake_report::{CrashReport, Expectation, Outcome, ReplayReport, StepStatus};
use retake_verdict::{Conclusion, End, Finding, Status, Verdict};

use super::judged::JudgedReplay;
use super::redaction;

/// A step lists no more differences and expectations than these, those that are not confirmed first.
const MAX_DIFFERENCES: usize = 20;
const MAX_EXPECTATIONS: usize = 40;

/// Gives a report its outcome, its reason and its findings, and redacts it.
pub(super) fn conclude(
    report: &mut ReplayReport,
    JudgedReplay { mut verdict, trace, redactor, was_performed }: JudgedReplay,
) {
    verdict.redact_for_reading(&redactor);
    list_findings(report, &verdict);
    let seen = trace.steps.iter().enumerate().filter(|(_, step)| step.after.is_some()).map(|(index, _)| index);
    let differing: HashSet<_> =
        verdict.findings.iter().filter(|it| it.differs() && !it.kind.is_output()).map(|it| it.step).collect();
    report.fidelity.checked += seen.clone().count() as u32;
    report.fidelity.matched += seen.filter(|index| !differing.contains(index)).count() as u32;
    let last = report.steps.len().checked_sub(1);
    if let End::Crashed { crash } = &verdict.end {
        let (exception, message, stack) = (crash.exception.clone(), crash.message.clone(), crash.stack.clone());
        report.crash = Some(CrashReport { exception, message, stack, recorded: verdict.is_recorded_crash() });
    }
    match verdict.conclusion() {
        Conclusion::Passed { note } => (report.outcome, report.reason) = (Outcome::Passed, note),
        Conclusion::Inconclusive { why } => (report.outcome, report.reason) = (Outcome::Inconclusive, Some(why)),
        Conclusion::Crashed { why } => fail(report, Outcome::Crashed, last, &why),
        // The run has already noted whether the device lacks something or is at fault.
        Conclusion::Unfinished { why } => fail(report, report.outcome, last, &why),
        Conclusion::Diverged { step, why } => {
            fail(report, Outcome::Diverged, step, &why);
            show_expected(report, was_performed || step != last);
        }
    }
    report.start_frame = report.steps.first().and_then(|step| step.frame.clone());
    report.last_frame = report.steps.last().and_then(|step| step.frame.clone());
    redaction::redact_report(report, &redactor);
}

fn list_findings(report: &mut ReplayReport, verdict: &Verdict) {
    for findings in verdict.findings.chunk_by(|a, b| a.step == b.step) {
        let Some(step) = report.steps.get_mut(findings[0].step) else { continue };
        let mut findings = Vec::from_iter(findings);
        findings
            .sort_by_key(|finding| (!finding.is_contradicted(), finding.status == Status::Confirmed, finding.rank()));
        let differences = findings.iter().filter(|finding| finding.differs()).map(|finding| finding.to_string());
        step.differences.splice(..0, differences.take(MAX_DIFFERENCES));
        let listed = findings
            .iter()
            .filter(|finding| (finding.is_effect && finding.expected.is_some()) || finding.is_contradicted());
        step.expectations = listed.take(MAX_EXPECTATIONS).map(|finding| expectation(finding)).collect();
    }
}

fn expectation(finding: &Finding) -> Expectation {
    let (status, reason) = finding.status.names();
    Expectation { description: finding.expectation(), status: status.to_owned(), reason }
}

/// Ends the report at the step.
fn fail(report: &mut ReplayReport, outcome: Outcome, index: Option<usize>, why: &str) {
    let why = why.replace(char::is_control, " ");
    (report.outcome, report.failed_step, report.reason) = (outcome, index, Some(why.clone()));
    let Some(index) = index else { return };
    report.steps.truncate(index + 1);
    let Some(step) = report.steps.last_mut() else { return };
    report.reason = Some(format!("step {} ({}): {why}", index + 1, step.description));
    (step.status, step.reason) = (StepStatus::Failed, Some(why));
}

/// Gives the failed step the recording's screen: the one after it if it was done, else the one before.
fn show_expected(report: &mut ReplayReport, was_performed: bool) {
    let Some(failed) = report.failed_step.filter(|&failed| failed < report.steps.len()) else { return };
    let shown = if was_performed { Some(failed) } else { failed.checked_sub(1) };
    let recorded = shown.map(|index| &report.steps[index]);
    let expected = recorded.map(|step| (step.recorded_frame.clone(), step.recorded_tree.clone()));
    let step = &mut report.steps[failed];
    (step.expected_frame, step.expected_tree) = expected.unwrap_or_default();
}
