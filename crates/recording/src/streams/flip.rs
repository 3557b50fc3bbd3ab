//! An order of events other than the recorded one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The steps of such a replay are done but not judged. The screen is, after the dwell and at the end.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flip {
    /// With none, the events only go as they come from `free_from` on.
    pub hold: Option<Hold>,
    pub free_from: usize,
    /// After this step the replay rests for `dwell` milliseconds, so that what was held can end.
    pub step: usize,
    pub dwell: u64,
    /// What shows at those two moments in the recorded order, where the flip has changed that.
    pub expected: [BTreeMap<String, Option<String>>; 2],
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    /// How many launches came before the one that started the process.
    pub launch: u32,
    pub at: SchedulePoint,
    pub until: SchedulePoint,
    /// In milliseconds.
    pub limit: u64,
}

/// The `nth` time, from 1, that a process comes to a point of this name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SchedulePoint {
    pub name: String,
    pub nth: u32,
}
