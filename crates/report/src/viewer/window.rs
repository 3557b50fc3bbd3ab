//! Which replays and steps one page shows.

use std::ops::Range;

use super::{Entry, View};
use crate::Outcome;

const REPLAYS_ON_A_PAGE: usize = 8;
const STEPS_ON_A_PAGE: usize = 50;

/// What a reader asked to see. What is left open goes to the worst failure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Focus {
    pub replay: Option<usize>,
    pub step: Option<usize>,
}

/// One page of a run, named by its first replay and its first step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PageStart {
    pub replay: usize,
    pub step: usize,
}

impl From<PageStart> for Focus {
    fn from(place: PageStart) -> Self {
        Self { replay: Some(place.replay), step: Some(place.step) }
    }
}

/// Replays of one recording that are shown side by side.
#[derive(Debug, Clone, Default)]
pub struct ReplayGroup {
    pub replays: Vec<usize>,
    pub step_count: usize,
}

impl ReplayGroup {
    pub fn place_of(&self, step: usize) -> PageStart {
        PageStart { replay: self.replays.first().copied().unwrap_or_default(), step: step - step % STEPS_ON_A_PAGE }
    }

    /// The number of the row that shows `step`, or of the first row.
    pub fn row_of(&self, step: Option<usize>) -> usize {
        step.map_or(self.step_count.min(1), |step| step + 1)
    }

    pub fn steps_at(&self, place: PageStart) -> Range<usize> {
        place.step..self.step_count.min(place.step + STEPS_ON_A_PAGE)
    }

    pub fn places(&self) -> impl Iterator<Item = PageStart> {
        (0..self.step_count.max(1)).step_by(STEPS_ON_A_PAGE).map(|step| self.place_of(step))
    }
}

impl Entry {
    /// The step that tells why it ended badly.
    pub(super) fn telling_step(&self) -> Option<usize> {
        let report = self.report().filter(|report| report.outcome != Outcome::Passed || report.crash.is_some())?;
        let last = self.step_count.checked_sub(1)?;
        Some(report.failed_step.map_or(last, |step| step.min(last)))
    }
}

impl View {
    /// For each recording, in order, the indexes of its replays.
    pub(super) fn recordings(&self) -> Vec<Vec<usize>> {
        let key = |index: usize| &self.replays[index].recording_key;
        let mut rest: Vec<usize> = (0..self.replays.len()).collect();
        let mut groups = Vec::new();
        while let Some(&first) = rest.first() {
            groups.push(rest.extract_if(.., |index| key(*index) == key(first)).collect());
        }
        groups
    }

    pub(super) fn groups(&self) -> Vec<ReplayGroup> {
        let group = |replays: &[usize]| ReplayGroup {
            replays: replays.to_vec(),
            step_count: replays.iter().map(|&index| self.replays[index].step_count).max().unwrap_or_default(),
        };
        self.recordings().iter().flat_map(|replays| replays.chunks(REPLAYS_ON_A_PAGE)).map(group).collect()
    }

    /// The sheet to show, and the step to open it at: `None` for its start.
    pub(super) fn resolve(&self, focus: Focus) -> (ReplayGroup, Option<usize>) {
        let rank = |index: &usize| self.replays[*index].rank();
        let asked = focus.replay.filter(|&index| index < self.replays.len());
        let Some(replay) = asked.or_else(|| (0..self.replays.len()).min_by_key(rank)) else {
            return (ReplayGroup::default(), None);
        };
        let group = self.groups().into_iter().find(|group| group.replays.contains(&replay)).unwrap_or_default();
        let step = focus.step.or_else(|| self.replays[replay].telling_step());
        let step = step.zip(group.step_count.checked_sub(1)).map(|(step, last)| step.min(last));
        (group, step)
    }
}
