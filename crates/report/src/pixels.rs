//! How a step's frame compares with an approved one.

use serde::{Deserialize, Serialize};

use crate::StepReport;

/// A step, and how its frame differs from the baseline if there is one and it does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ComparedStep {
    #[serde(flatten)]
    pub report: StepReport,
    #[serde(default)]
    pub pixel_change: Option<PixelChange>,
}

/// How a frame differs from its baseline.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PixelChange {
    /// How many pixels differ, outside the regions that are ignored.
    pub pixels: u64,
    /// The approved frame.
    pub baseline: String,
    /// A PNG that marks them. Absent when the frames differ in size.
    pub difference: Option<String>,
}

impl From<StepReport> for ComparedStep {
    fn from(report: StepReport) -> Self {
        Self { report, pixel_change: None }
    }
}

impl ComparedStep {
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let change = self.pixel_change.iter_mut().flat_map(|it| it.difference.iter_mut().chain([&mut it.baseline]));
        self.report.paths_mut().chain(change)
    }
}
