//! What the searches for crashes and races find. Paths are relative to a search's folder.

mod exploration;
mod junit;
mod races;
mod view;

pub use exploration::{
    Activities, ActivityPath, CoverageSample, CrashVerdict, DeviceExploration, Exploration, ExploredScreen, Finding,
    Transition,
};
pub use races::{Access, GraphNode, ImportedRace, Race, RaceReport, RaceVerdict};
use serde::{Deserialize, Serialize};
pub use view::{SearchPage, SearchPortal};

use crate::Outcome;

/// What a search of either kind has found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SearchReport {
    Races(RaceReport),
    Crashes(Exploration),
}

/// How a search on one device has ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchResult {
    /// The outcome, which is `passed` if it ran and proved nothing.
    pub outcome: Outcome,
    /// Why there is no report, or no whole one.
    pub reason: Option<String>,
    pub report: Option<SearchReport>,
    /// Whether it was stopped, so that the report has what was found until then.
    #[serde(default)]
    pub cancelled: bool,
}

impl SearchResult {
    pub fn failed(outcome: Outcome, reason: impl ToString) -> Self {
        Self { outcome, reason: Some(reason.to_string()), report: None, cancelled: false }
    }

    /// Makes the result of a search that was stopped when it had found `report`. It never counts as passed.
    pub fn cancelled(report: Option<SearchReport>) -> Self {
        let outcome = report.as_ref().map_or(Outcome::Error, |report| report.outcome().min(Outcome::Error));
        Self { outcome, reason: Some("it was cancelled".to_owned()), report, cancelled: true }
    }

    /// Merges the results of several devices, with the worst outcome.
    pub fn merged(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        all.into_iter().reduce(|one, other| Self {
            outcome: Outcome::of_run([one.outcome, other.outcome]).unwrap_or(one.outcome),
            reason: one.reason.or(other.reason),
            cancelled: one.cancelled || other.cancelled,
            report: match (one.report, other.report) {
                (Some(SearchReport::Crashes(one)), Some(SearchReport::Crashes(other))) => {
                    Some(SearchReport::Crashes(one.merged(other)))
                }
                (one, other) => one.or(other),
            },
        })
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.report.iter_mut().flat_map(SearchReport::paths_mut)
    }
}

impl From<SearchReport> for SearchResult {
    fn from(report: SearchReport) -> Self {
        Self { outcome: report.outcome(), reason: None, report: Some(report), cancelled: false }
    }
}

/// How far a search has come.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchProgress {
    pub doing: String,
    pub done: usize,
    pub total: usize,
}

impl SearchReport {
    fn outcome(&self) -> Outcome {
        match self {
            _ if self.proofs().is_empty() => Outcome::Passed,
            Self::Races(found) if found.races.iter().all(|race| race.crash.is_none()) => Outcome::Diverged,
            _ => Outcome::Crashed,
        }
    }

    pub fn paths_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Races(report) => report.paths_mut().collect(),
            Self::Crashes(report) => report.paths_mut().collect(),
        }
    }

    /// Lists a name and the recording of each verified crash or harmful race.
    pub fn proofs(&self) -> Vec<(String, &str)> {
        match self {
            Self::Races(report) => report
                .races
                .iter()
                .filter_map(|race| Some((format!("Race on {}", race.location), race.recording.as_deref()?)))
                .collect(),
            Self::Crashes(report) => {
                let verified = report.findings.iter().filter(|finding| finding.verdict == CrashVerdict::Verified);
                verified
                    .filter_map(|finding| Some((finding.signature.clone(), finding.recording.as_deref()?)))
                    .collect()
            }
        }
    }
}

impl std::fmt::Display for SearchProgress {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {}", self.doing, self.done)?;
        if self.total < u32::MAX as usize { write!(out, " of {}", self.total) } else { Ok(()) }
    }
}
