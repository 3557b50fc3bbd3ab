//! The reports of a command that has no result, which take the place of an earlier run's.

use std::io;

use askama::Template;

use crate::markdown::literal;
use crate::{Outcome, ReplayReport, TestCase, junit_of_cases, page};

/// Why a command has no result.
#[derive(Template)]
#[template(path = "unfinished.html")]
pub struct NoResult<'a> {
    pub why: &'a str,
}

impl NoResult<'_> {
    /// Writes JUnit XML with one case, which is an error.
    pub fn junit(&self) -> String {
        let (device, recording) = ("retake", "the run ends");
        let report = ReplayReport::not_started(device, recording, Outcome::Error, self.why.to_owned());
        junit_of_cases(&[TestCase { device, recording, report: Some(&report), link: None }])
    }

    pub fn markdown(&self) -> String {
        format!("### Retake: no result\n\n{}\n", literal(self.why))
    }

    pub fn html(&self) -> io::Result<String> {
        self.render().map_err(io::Error::other)
    }
}
