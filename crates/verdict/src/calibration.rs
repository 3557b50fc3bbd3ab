//! Learns which values change by themselves, from two replays of one build: a plain one, and one with a shifted clock
//! and seed.

use retake_recording::{Amendment, Cause, ExpectationKind as Kind, Recording};

use crate::pattern::{ANY, fits, generalize};
use crate::pixels::{ROW_DIGITS, UNSTEADY};
use crate::{End, Finding, Pixels, Status, Trace, Verdict, Waiver};

/// Returns the amendments that the verdicts of the two replays call for, each with its step.
///
/// With the recorded build, whatever differs from the recording changes by itself. With another build, only what
/// differs between its two replays does.
pub fn learn(plain: &Verdict, shifted: &Verdict, is_recorded_build: bool) -> Vec<(usize, Amendment)> {
    let (ours, theirs) = (differences(plain), differences(shifted));
    let mut learnt = Vec::new();
    for (own, others, cause) in [(&ours, &theirs, Cause::Unsteady), (&theirs, &ours, Cause::Volatile)] {
        for finding in own {
            let other = others.iter().find(|other| is_same_expectation(finding, other));
            let becomes = match (is_recorded_build, other) {
                (true, _) => pattern(
                    [finding.expected.as_ref(), finding.found.as_ref(), other.and_then(|it| it.found.as_ref())],
                    finding,
                ),
                (false, Some(other)) if other.found == finding.found => continue,
                (false, Some(other)) => pattern([finding.found.as_ref(), other.found.as_ref(), None], finding),
                // One replay had it right, unless it never came so far.
                (false, None) if cause == Cause::Volatile || finding.step < comparable_steps(shifted) => {
                    pattern([finding.expected.as_ref(), finding.found.as_ref(), None], finding)
                }
                (false, None) => continue,
            };
            // A pattern that the recording does not fit would excuse what both replays have wrong.
            let covers = |recorded: &String| becomes.as_ref().is_none_or(|pattern| fits(pattern, recorded));
            let is_new = finding.expected.is_none() && !is_recorded_build && other.is_some();
            if finding.expected.as_ref().is_none_or(covers) && !is_new {
                let amendment = Amendment {
                    kind: finding.kind,
                    of: finding.of.clone(),
                    recorded: finding.expected.clone(),
                    becomes,
                    cause,
                };
                learnt.push((finding.step, amendment));
            }
        }
    }
    learnt.dedup();
    learnt
}

/// Gives each step the checksums of its frame in the plain replay, row by row.
///
/// A row that the shifted replay draws otherwise is volatile. If the recording does too, it is unsteady and is left out.
pub fn learn_frames(recording: &mut Recording, plain: &Trace, shifted: &Trace) {
    for index in 0..recording.steps.len() {
        let of = |trace: &Trace| trace.steps.get(index).and_then(|step| step.pixels.checksums.clone());
        let (own, shifted) = (of(plain).unwrap_or_default(), of(shifted).unwrap_or_default());
        let recorded = (own != shifted).then(|| recording.frame_after(index)).flatten();
        let recorded = recorded.map(|frame| Pixels::checksums_of(&frame)).unwrap_or_default();
        let (checksums, volatile_rows) = steady_rows(&own, &shifted, &recorded);
        let step = &mut recording.steps[index];
        (step.checksums, step.volatile_rows) = (checksums, volatile_rows);
    }
}

/// The checksums without their unsteady rows, unless none is left, and the numbers of the volatile rows.
fn steady_rows(plain: &str, shifted: &str, recorded: &str) -> (Option<String>, Vec<usize>) {
    let (mut checksums, mut volatile) = (String::new(), Vec::new());
    for (number, start) in (0..plain.len()).step_by(ROW_DIGITS).enumerate() {
        let [own, shifted, recorded] = [plain, shifted, recorded].map(|all| all.get(start..start + ROW_DIGITS));
        match own.filter(|_| own == shifted || own == recorded) {
            Some(row) => checksums.push_str(row),
            None => checksums.push_str(&UNSTEADY.repeat(ROW_DIGITS)),
        }
        volatile.extend((own != shifted && own == recorded).then_some(number));
    }
    (checksums.contains(|digit: char| digit.is_ascii_hexdigit()).then_some(checksums), volatile)
}

/// Returns how many steps of a replay can be learnt from. Once it has reached another activity, everything differs.
fn comparable_steps(verdict: &Verdict) -> usize {
    let other_activity = verdict.findings.iter().find(|finding| finding.kind == Kind::Activity && finding.differs());
    other_activity.map_or(if verdict.end == End::Finished { usize::MAX } else { verdict.steps }, |finding| finding.step)
}

/// Returns the findings that calibration can learn from: those that differ within the comparable steps, except frames.
fn differences(verdict: &Verdict) -> Vec<&Finding> {
    let differs = |finding: &&Finding| finding.is_contradicted() || finding.status == Status::Waived(Waiver::Upgrade);
    let comparable_steps = comparable_steps(verdict);
    verdict.findings.iter().filter(differs).filter(|it| it.step < comparable_steps && it.kind != Kind::Frame).collect()
}

fn is_same_expectation(a: &Finding, b: &Finding) -> bool {
    let is_same_step = a.step == b.step || a.kind.is_output();
    is_same_step && (a.kind, &a.of, &a.expected, a.node) == (b.kind, &b.of, &b.expected, b.node)
}

/// Returns the pattern that all the texts fit, or `None` if a replay lacked the value, which leaves nothing to expect.
fn pattern(texts: [Option<&String>; 3], finding: &Finding) -> Option<String> {
    match texts {
        _ if finding.found.is_none() => None,
        _ if finding.kind == Kind::Drawing => Some(ANY.to_owned()),
        [_, None, _] => None,
        texts => texts
            .into_iter()
            .flatten()
            .cloned()
            .reduce(|pattern, text| if fits(&pattern, &text) { pattern } else { generalize(&pattern, &text) }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_that_changes_by_itself_frees_no_other_row() {
        let frame = |rows: &str| String::from_iter(rows.chars().map(|row| row.to_string().repeat(ROW_DIGITS)));
        assert_eq!(steady_rows(&frame("abc"), &frame("a12"), &frame("ab3")), (Some(frame("ab-")), vec![1]));
        assert_eq!(steady_rows(&frame("ab"), "", &frame("ab")), (Some(frame("ab")), vec![0, 1]));
        assert_eq!(steady_rows(&frame("ab"), &frame("12"), ""), (None, vec![]));
    }
}
