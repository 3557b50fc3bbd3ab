//! What a search for races finds.

use serde::{Deserialize, Serialize};

use crate::CrashReport;

/// Whether a race does harm. The order is that in which they are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RaceVerdict {
    Harmful,
    Undecided,
    /// Memory differs, and visible state does not.
    #[serde(rename = "benign-2")]
    Invisible,
    /// A branch guards the access.
    #[serde(rename = "benign-1")]
    Guarded,
    /// The order of posting fixes it.
    #[serde(rename = "false-positive-2")]
    Queued,
    /// The flip cannot happen.
    #[serde(rename = "false-positive-1")]
    Impossible,
}

impl RaceVerdict {
    pub const ALL: [Self; 6] =
        [Self::Harmful, Self::Undecided, Self::Invisible, Self::Guarded, Self::Queued, Self::Impossible];

    pub fn name(self) -> &'static str {
        ["harmful", "undecided", "benign-2", "benign-1", "false-positive-2", "false-positive-1"][self as usize]
    }
}

/// The report of a search for races in one recording.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RaceReport {
    pub races: Vec<Race>,
    /// What has become of each report of another detector.
    pub imported: Vec<ImportedRace>,
    pub device: String,
    pub events: usize,
    pub accesses: usize,
    /// How many replays were flipped.
    pub flips: usize,
    pub wall_ms: u64,
}

/// Two events that touch the same memory, in an order that nothing fixes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Race {
    pub verdict: RaceVerdict,
    pub reason: String,
    pub location: String,
    /// All that the two events share, `location` first.
    pub locations: Vec<String>,
    /// Whether one of the accesses is in the app's own package.
    pub own: bool,
    /// The two accesses, in the recorded order.
    pub accesses: [Access; 2],
    /// A recording whose replay shows the harm. Only a harmful race has this, or any field below.
    pub recording: Option<String>,
    pub crash: Option<CrashReport>,
    pub differences: Vec<String>,
    /// The screen in the recorded order, and in the flipped one.
    pub frames: [Option<String>; 2],
    /// The two events and their causes, in the recorded order.
    pub graph: Vec<GraphNode>,
}

/// One side of a race.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub event: String,
    pub on_main_thread: bool,
    /// The index of its step.
    pub step: usize,
    pub writes: bool,
    /// Its method and line.
    pub place: String,
    pub stack: Option<String>,
}

/// An event in the graph of a race's causes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphNode {
    pub event: String,
    /// Which of the two accesses it leads to. Absent if to both.
    pub side: Option<usize>,
    /// The earlier node that it follows from, and how.
    pub cause: Option<(usize, String)>,
}

/// A race that another detector has reported.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedRace {
    pub location: String,
    /// The worst of its races', or `undecided` if the recording has none.
    pub verdict: RaceVerdict,
    /// The indices of its races in [`RaceReport::races`].
    pub races: Vec<usize>,
}

impl RaceReport {
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.races.iter_mut().flat_map(|race| race.recording.iter_mut().chain(race.frames.iter_mut().flatten()))
    }

    pub fn count(&self, verdict: RaceVerdict) -> usize {
        self.with(verdict).count()
    }

    pub fn harmful(&self) -> usize {
        self.count(RaceVerdict::Harmful)
    }

    pub fn with(&self, verdict: RaceVerdict) -> impl Iterator<Item = &Race> {
        self.races.iter().filter(move |race| race.verdict == verdict)
    }
}
