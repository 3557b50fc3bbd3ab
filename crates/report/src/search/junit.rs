//! A search as JUnit XML: a case for the search itself, and one for each finding that a person should see.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{CrashVerdict, RaceVerdict, SearchReport, SearchResult};
use crate::junit::{document, xml_text};

/// The name of the one suite, which is also the class of each case.
const SUITE: &str = "search";

struct Case {
    name: String,
    status: TestCaseStatus,
    verdict: &'static str,
    details: String,
}

impl SearchReport {
    fn cases(&self) -> Vec<Case> {
        let status = |is_sure| {
            if is_sure { TestCaseStatus::non_success(NonSuccessKind::Failure) } else { TestCaseStatus::skipped() }
        };
        match self {
            Self::Crashes(report) => (report.findings.iter().filter(|finding| finding.verdict != CrashVerdict::Pruned))
                .map(|finding| Case {
                    name: finding.signature.clone(),
                    status: status(finding.verdict == CrashVerdict::Verified),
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
                    status: status(race.verdict == RaceVerdict::Harmful),
                    verdict: race.verdict.name(),
                    details: format!("{}\n{}\n{}", race.reason, race.accesses[0].place, race.accesses[1].place),
                })
                .collect(),
        }
    }
}

impl SearchResult {
    /// Writes the search as JUnit XML. `link` is where a person can see it.
    pub fn junit(&self, link: Option<&str>) -> String {
        let mut cases = self.report.as_ref().map(SearchReport::cases).unwrap_or_default();
        cases.extend(self.reason.clone().map(|details| Case {
            name: "every device is searched".to_owned(),
            status: TestCaseStatus::non_success(NonSuccessKind::Error),
            verdict: "error",
            details,
        }));
        let findings = cases.into_iter().map(|Case { name, mut status, verdict, details }| {
            let details = format!("{details}\n{}", link.unwrap_or_default());
            status.set_message(verdict).set_description(xml_text(details.trim_end()));
            TestCase::new(xml_text(&name), status)
        });
        let mut suite = TestSuite::new(SUITE);
        for mut case in [TestCase::new("the search ends", TestCaseStatus::success())].into_iter().chain(findings) {
            case.set_classname(SUITE);
            suite.add_test_case(case);
        }
        document(vec![suite], None)
    }
}
