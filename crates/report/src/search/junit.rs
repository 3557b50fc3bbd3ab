//! A search as JUnit XML: a case for the search itself, and one for each finding that a person should see.

use super::{CrashVerdict, RaceVerdict, SearchReport, Searched};
use crate::junit::{Attribute, Text};

struct Case {
    name: String,
    /// `failure`, `error` or `skipped`.
    element: &'static str,
    verdict: &'static str,
    details: String,
}

impl SearchReport {
    fn cases(&self) -> Vec<Case> {
        let element = |is_sure| if is_sure { "failure" } else { "skipped" };
        match self {
            Self::Crashes(report) => (report.findings.iter().filter(|finding| finding.verdict != CrashVerdict::Pruned))
                .map(|finding| Case {
                    name: finding.signature.clone(),
                    element: element(finding.verdict == CrashVerdict::Verified),
                    verdict: finding.verdict.name(),
                    details: format!("{}\n{}", finding.steps.join("\n"), finding.stack),
                })
                .collect(),
            Self::Races(report) => (report.races.iter().filter(|race| race.verdict <= RaceVerdict::Undecided))
                .map(|race| Case {
                    name: format!(
                        "{} between {} and {}",
                        race.location, race.accesses[0].event, race.accesses[1].event
                    ),
                    element: element(race.verdict == RaceVerdict::Harmful),
                    verdict: race.verdict.name(),
                    details: format!("{}\n{}\n{}", race.reason, race.accesses[0].place, race.accesses[1].place),
                })
                .collect(),
        }
    }
}

impl Searched {
    /// `link` is where a person can see it.
    pub fn junit(&self, link: Option<&str>) -> String {
        let (suite, mut cases) = ("search", self.report.as_ref().map(SearchReport::cases).unwrap_or_default());
        cases.extend(self.reason.clone().map(|details| Case {
            name: "every device is searched".to_owned(),
            element: "error",
            verdict: "error",
            details,
        }));
        let count = |element| cases.iter().filter(|case| case.element == element).count();
        let totals = format!(
            r#"tests="{}" failures="{}" errors="{}" skipped="{}""#,
            cases.len() + 1,
            count("failure"),
            count("error"),
            count("skipped")
        );
        let case = |Case { name, element, verdict, details }: &Case| {
            let details = format!("{details}\n{}", link.unwrap_or_default());
            let (name, details) = (Attribute(name), Text(details.trim_end()));
            format!(
                "    <testcase name=\"{name}\" classname=\"{suite}\"><{element} message=\"{verdict}\">{details}</{element}></testcase>\n"
            )
        };
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"Retake\" {totals}>\n  <testsuite name=\"{suite}\" {totals}>\n    \
             <testcase name=\"the search ends\" classname=\"{suite}\"/>\n{}  </testsuite>\n</testsuites>\n",
            cases.iter().map(case).collect::<String>()
        )
    }
}
