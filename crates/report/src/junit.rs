//! JUnit XML: a suite for each device that ran replays, and a case for each of those.

use std::collections::HashMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCaseStatus, TestSuite};

use crate::{Outcome, ReplayReport, RunReport};

/// One replay of a run.
#[derive(Debug, Clone)]
pub struct TestCase<'a> {
    /// The device, as the run named it.
    pub device: &'a str,
    pub recording: &'a str,
    /// The result, or `None` if the replay was cancelled.
    pub report: Option<&'a ReplayReport>,
    /// Where a person can watch it.
    pub link: Option<String>,
}

impl TestCase<'_> {
    fn ran_on(&self) -> &str {
        self.report.and_then(|report| report.ran_on.as_deref()).unwrap_or(self.device)
    }

    fn time(&self) -> Duration {
        Duration::from_millis(self.report.map_or(0, |report| report.wall_ms))
    }
}

/// Writes a local run as JUnit XML.
pub fn junit(run: &RunReport) -> String {
    let cases = run.replays.iter().map(|report| TestCase {
        device: &report.device,
        recording: &report.recording,
        report: Some(report),
        link: None,
    });
    junit_of_cases(&cases.collect::<Vec<_>>())
}

/// Writes replays as JUnit XML. The document shows a failure or an error unless every case passed.
pub fn junit_of_cases(cases: &[TestCase<'_>]) -> String {
    let has_bad_outcome = cases.iter().filter_map(|case| case.report).any(|report| report.outcome != Outcome::Passed);
    let (mut suites, mut rest, mut seen) = (Vec::new(), Vec::from_iter(cases), HashMap::new());
    while let Some(device) = rest.first().map(|&case| case.ran_on()) {
        let own: Vec<_> = rest.extract_if(.., |case| case.ran_on() == device).collect();
        let mut suite = TestSuite::new(xml_text(device));
        suite.set_time(own.iter().map(|case| case.time()).sum());
        for case in own {
            // Readers keep one result for a class and a name, so a repeat needs its own or could hide a failure.
            let name = match *seen.entry((case.device, case.recording)).and_modify(|count| *count += 1).or_insert(1) {
                1 => case.recording.to_owned(),
                count => format!("{} #{count}", case.recording),
            };
            suite.add_test_case(element(case, &name, has_bad_outcome));
        }
        suites.push(suite);
    }
    document(suites, Some(cases.iter().map(TestCase::time).sum()))
}

fn element(case: &TestCase<'_>, name: &str, run_has_bad_outcome: bool) -> quick_junit::TestCase {
    let details = details(case);
    let kind = case.report.map_or("cancelled", |report| report.outcome.name());
    let mut status = match case.report.map(|report| report.outcome) {
        Some(Outcome::Passed) => TestCaseStatus::success(),
        Some(Outcome::Crashed | Outcome::Diverged) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        // CI takes a skipped case for a good one, so that is safe only beside a bad one.
        None if run_has_bad_outcome => TestCaseStatus::skipped(),
        // These say nothing about the app.
        Some(Outcome::Error | Outcome::Unsupported | Outcome::Inconclusive) | None => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
    };
    status.set_message(xml_text(case.report.and_then(|report| report.reason.as_deref()).unwrap_or(kind)));
    if matches!(status, TestCaseStatus::NonSuccess { .. }) {
        status.set_type(kind).set_description(xml_text(&details));
    }
    let mut element = quick_junit::TestCase::new(xml_text(name), status);
    element.set_classname(xml_text(case.device)).set_time(case.time());
    if matches!(element.status, TestCaseStatus::Success { .. }) && !details.is_empty() {
        element.set_system_out(xml_text(&details));
    }
    element
}

fn details(case: &TestCase<'_>) -> String {
    let mut lines = Vec::new();
    if let Some(report) = case.report {
        lines.extend(report.reason.clone());
        if let Some(index) = report.failed_step {
            lines.extend(report.steps.get(index).map(|step| format!("At step {}: {}", index + 1, step.description)));
        }
        lines.extend(report.crash.as_ref().map(|crash| crash.stack.clone()));
        lines.extend(report.ran_on.as_ref().map(|device| format!("It ran on {device}")));
        lines.extend(report.remarks());
    }
    lines.extend(case.link.clone());
    lines.join("\n")
}

/// Writes suites as a document. Its name is how a later run knows that it may replace the file.
pub(crate) fn document(suites: Vec<TestSuite>, time: Option<Duration>) -> String {
    let mut report = Report::new("Retake");
    report.time = time;
    report.add_test_suites(suites).to_string().expect("writing to memory cannot fail")
}

/// Makes an app's text fit for XML.
///
/// The library lets U+FFFE and U+FFFF through, which XML forbids. It also drops tabs, and all that follows an escape
/// character as part of a terminal's sequence.
pub(crate) fn xml_text(text: &str) -> String {
    let is_unfit = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace("\r\n", "\n").replace('\t', "    ").replace(is_unfit, "\u{fffd}")
}
