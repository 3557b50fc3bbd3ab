//! JUnit XML: a suite for each device that ran replays, and a case for each of those.

use std::collections::HashMap;
use std::fmt::{self, Display};

use crate::{Outcome, ReplayReport, RunReport};

/// One replay of a run.
#[derive(Debug, Clone)]
pub struct TestCase<'a> {
    /// As the run named it.
    pub device: &'a str,
    pub recording: &'a str,
    /// `None` if it was cancelled.
    pub report: Option<&'a ReplayReport>,
    /// Where a person can watch it.
    pub link: Option<String>,
}

impl TestCase<'_> {
    fn ran_on(&self) -> &str {
        self.report.and_then(|report| report.ran_on.as_deref()).unwrap_or(self.device)
    }
}

pub fn junit(run: &RunReport) -> String {
    let cases = run.replays.iter().map(|report| TestCase {
        device: &report.device,
        recording: &report.recording,
        report: Some(report),
        link: None,
    });
    junit_of_cases(&cases.collect::<Vec<_>>())
}

/// The document shows a failure or an error unless every case passed.
pub fn junit_of_cases(cases: &[TestCase<'_>]) -> String {
    Document(cases).to_string()
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    /// The app's fault.
    Failure,
    /// It says nothing about the app.
    Error,
    Skipped,
}

struct Document<'a>(&'a [TestCase<'a>]);

impl Document<'_> {
    fn verdict(&self, case: &TestCase<'_>) -> Verdict {
        match case.report.map(|report| report.outcome) {
            Some(Outcome::Passed) => Verdict::Passed,
            Some(Outcome::Crashed | Outcome::Diverged) => Verdict::Failure,
            Some(Outcome::Error | Outcome::Unsupported | Outcome::Inconclusive) => Verdict::Error,
            // CI takes a skipped case for a good one, so that is safe only beside a bad one.
            None if self.0.iter().filter_map(|case| case.report).any(|it| it.outcome != Outcome::Passed) => {
                Verdict::Skipped
            }
            None => Verdict::Error,
        }
    }

    fn totals(&self, cases: &[&TestCase<'_>]) -> String {
        let count = |verdict| cases.iter().filter(|case| self.verdict(case) == verdict).count();
        let [failures, errors, skipped] = [Verdict::Failure, Verdict::Error, Verdict::Skipped].map(count);
        let (tests, time) = (cases.len(), cases.iter().map(|case| seconds(case)).fold(0.0, |sum, time| sum + time));
        format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time:.3}""#)
    }

    fn write_case(&self, out: &mut fmt::Formatter<'_>, case: &TestCase<'_>, name: &str) -> fmt::Result {
        let (name, class, time) = (Attribute(name), Attribute(case.device), seconds(case));
        writeln!(out, r#"    <testcase name="{name}" classname="{class}" time="{time:.3}">"#)?;
        let kind = case.report.map_or("cancelled", |report| report.outcome.name());
        let message = Attribute(case.report.and_then(|report| report.reason.as_deref()).unwrap_or(kind));
        let details = details(case);
        let text = Text(&details);
        match self.verdict(case) {
            Verdict::Passed if details.is_empty() => {}
            Verdict::Passed => writeln!(out, "      <system-out>{text}</system-out>")?,
            Verdict::Failure => writeln!(out, r#"      <failure type="{kind}" message="{message}">{text}</failure>"#)?,
            Verdict::Error => writeln!(out, r#"      <error type="{kind}" message="{message}">{text}</error>"#)?,
            Verdict::Skipped => writeln!(out, r#"      <skipped message="{message}"/>"#)?,
        }
        writeln!(out, "    </testcase>")
    }
}

impl Display for Document<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        let mut rest: Vec<_> = self.0.iter().collect();
        writeln!(out, r#"<testsuites name="Retake" {}>"#, self.totals(&rest))?;
        // Readers keep one result for a class and a name, so a repeat needs its own or could hide a failure.
        let mut seen = HashMap::new();
        while let Some(device) = rest.first().map(|&case| case.ran_on()) {
            let suite: Vec<_> = rest.extract_if(.., |case| case.ran_on() == device).collect();
            writeln!(out, r#"  <testsuite name="{}" {}>"#, Attribute(device), self.totals(&suite))?;
            for case in suite {
                match *seen.entry((case.device, case.recording)).and_modify(|count| *count += 1).or_insert(1) {
                    1 => self.write_case(out, case, case.recording)?,
                    count => self.write_case(out, case, &format!("{} #{count}", case.recording))?,
                }
            }
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")
    }
}

fn seconds(case: &TestCase<'_>) -> f64 {
    case.report.map_or(0.0, |report| report.wall_ms as f64 / 1000.0)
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

pub(crate) struct Text<'a>(pub &'a str);
pub(crate) struct Attribute<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| escape(out, c))
    }
}

impl Display for Attribute<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '"' | '\t' | '\n' => write!(out, "&#{};", u32::from(c)),
            _ => escape(out, c),
        })
    }
}

fn escape(out: &mut fmt::Formatter<'_>, c: char) -> fmt::Result {
    match c {
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '\r' => out.write_str("&#13;"),
        '\t' | '\n' => c.fmt(out),
        // XML cannot hold these at all, and the stack traces of Kotlin coroutines have backspaces.
        '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.fmt(out),
        _ => c.fmt(out),
    }
}
