//! Applies a recording's amendments to findings, along with the rules that hold for every kind of finding.

use retake_recording::{Amendment, Cause, ExpectationKind as Kind};

use crate::pattern::fits;
use crate::{Contradiction, Finding, Judge, Status, Unobservable, Waiver, tolerance};

impl Judge<'_> {
    /// Changes the statuses of findings as the recording's amendments and the replay's circumstances call for.
    ///
    /// The findings must be those of one screen, or else all about outputs.
    pub(crate) fn amend(&self, findings: &mut Vec<Finding>, is_exact: bool) {
        let is_of_outputs = findings.iter().all(|finding| finding.kind.is_output());
        let own_step = findings.first().map_or(0, |finding| finding.step);
        for (step, amendments) in self.recording.steps.iter().map(|step| &step.amendments).enumerate() {
            for amendment in amendments.iter().filter(|one| one.kind.is_output() == is_of_outputs) {
                match amendment.cause {
                    Cause::Edited if is_of_outputs || step <= own_step => self.edit(findings, step, amendment),
                    _ if is_of_outputs || step == own_step => waive(findings, step, amendment, is_exact),
                    _ => {}
                }
            }
        }
        for finding in findings.iter_mut().filter(|finding| finding.is_contradicted() && finding.kind != Kind::Activity)
        {
            let is_own_effect = finding.is_effect && finding.expected.is_some() && finding.kind < Kind::Preference;
            if self.is_only_upgraded() {
                finding.status = Status::Waived(Waiver::Upgrade);
            } else if !self.has_recorded_inputs() && (!is_own_effect || finding.step == 0) {
                finding.status = Status::Waived(Waiver::OtherInputs);
            }
        }
        // Any other difference has changed the pixels too, and its finding says more.
        let is_worded = |finding: &Finding| !matches!(finding.kind, Kind::Frame | Kind::Preference);
        if findings.iter().any(|finding| {
            (finding.differs() || finding.status == Status::Waived(Waiver::Edited)) && is_worded(finding)
        }) {
            let frames = findings.iter_mut().filter(|finding| finding.kind == Kind::Frame && finding.differs());
            frames.for_each(|frame| frame.status = Status::Unobservable(Unobservable::OtherPixels));
        }
    }

    /// Applies one of a user's edits, which changes, removes or adds an expectation of `step`.
    fn edit(&self, findings: &mut Vec<Finding>, step: usize, amendment: &Amendment) {
        let Some(recorded) = &amendment.recorded else { return add(findings, step, amendment) };
        for index in 0..findings.len() {
            let finding = &findings[index];
            let is_own_step = finding.step == step
                || !(finding.kind.is_output() || matches!(finding.kind, Kind::Frame | Kind::Change));
            if !is_about(finding, amendment) || finding.expected.as_ref() != Some(recorded) || !is_own_step {
                continue;
            }
            let Some(pattern) = &amendment.becomes else {
                findings[index].status = if findings[index].status == Status::Confirmed {
                    Status::Confirmed
                } else {
                    Status::Waived(Waiver::Edited)
                };
                continue;
            };
            let holds = holds(findings, index, pattern);
            let finding = &mut findings[index];
            finding.status = match finding.status {
                _ if holds && finding.found.as_ref() == Some(recorded) => Status::Confirmed,
                _ if holds => Status::Waived(Waiver::Edited),
                Status::Unobservable(why) => Status::Unobservable(why),
                _ if finding.found.is_none() => Status::Contradicted(Contradiction::Missing),
                _ if self.is_translated() && finding.kind == Kind::Label => {
                    Status::Unobservable(Unobservable::Untraced)
                }
                _ => Status::Contradicted(Contradiction::Differs),
            };
            finding.expected = Some(pattern.clone());
        }
    }
}

/// Applies an edit that expects something the recording lacks. That must appear in its own step, and may stay later.
fn add(findings: &mut Vec<Finding>, step: usize, amendment: &Amendment) {
    let Some(pattern) = &amendment.becomes else { return };
    let is_it = |finding: &Finding| {
        finding.kind == amendment.kind && finding.found.as_ref().is_some_and(|it| fits(pattern, it))
    };
    let is_due = amendment.kind.is_output() || findings.first().is_some_and(|first| first.step == step);
    if let Some(new) = findings.iter_mut().find(|finding| finding.expected.is_none() && is_it(finding)) {
        (new.expected, new.status) = (Some(pattern.clone()), Status::Waived(Waiver::Edited));
    } else if is_due && !findings.iter().any(is_it) {
        let status = Status::Contradicted(Contradiction::Missing);
        findings.push(Finding::new(step, amendment.kind, &amendment.of, [Some(pattern), None], status));
    }
}

/// Waives the contradictions that an amendment from calibration has foreseen.
///
/// In an exact replay a volatile value must still match, unless it is a timestamp that is stored or sent.
pub(crate) fn waive(findings: &mut [Finding], step: usize, amendment: &Amendment, is_exact: bool) {
    let is_binding = is_exact && amendment.cause == Cause::Volatile;
    for index in 0..findings.len() {
        let finding = &findings[index];
        // An output may come a step later on another device.
        let is_own_step = finding.step == step || finding.kind.is_output();
        if !finding.is_contradicted()
            || !is_own_step
            || !is_about(finding, amendment)
            || finding.expected != amendment.recorded
        {
            continue;
        }
        // A timestamp that is stored or sent moves with the least change in timing, which no person would notice.
        let texts = finding.expected.as_deref().zip(finding.found.as_deref());
        let is_timestamp =
            finding.kind >= Kind::Preference && texts.is_some_and(|(a, b)| tolerance::is_same_but_for_clock(a, b));
        if (!is_binding || is_timestamp)
            && amendment.becomes.as_ref().is_none_or(|pattern| holds(findings, index, pattern))
        {
            findings[index].status = Status::Waived(Waiver::Volatile);
        }
    }
}

fn is_about(finding: &Finding, amendment: &Amendment) -> bool {
    finding.kind == amendment.kind && finding.of == amendment.of
}

/// Returns whether what the replay has for the finding at `index` fits the pattern.
///
/// If it has nothing, an unexpected value that fits is taken for it, and that value's own finding is confirmed.
fn holds(findings: &mut [Finding], index: usize, pattern: &str) -> bool {
    if let Some(found) = &findings[index].found {
        return fits(pattern, found);
    }
    let (kind, step) = (findings[index].kind, findings[index].step);
    let is_free = |other: &&mut Finding| {
        let is_near = other.kind == kind && (other.step == step || kind.is_output());
        is_near && other.expected.is_none() && !matches!(other.status, Status::Waived(_) | Status::Confirmed)
    };
    let taken =
        findings.iter_mut().filter(is_free).find(|other| other.found.as_ref().is_some_and(|it| fits(pattern, it)));
    let Some(other) = taken else { return false };
    other.status = Status::Confirmed;
    findings[index].found = other.found.clone();
    true
}
