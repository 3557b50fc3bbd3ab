//! An order of events other than the recorded one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// An order of events to force in a replay. Its steps are done but not judged; the screen is, after the dwell and at
/// the end.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flip {
    /// The event to hold back. With none, the events only go as they come from `free_from` on.
    pub hold: Option<Hold>,
    pub free_from: usize,
    /// The step after which the replay rests for `dwell` milliseconds, so that what was held can end.
    pub step: usize,
    pub dwell: u64,
    /// What shows at those two moments in the recorded order, where the flip has changed that.
    pub expected: [BTreeMap<String, Option<String>>; 2],
}

/// An instruction to stop one thread at a point until another has come to a second point.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    /// How many launches came before the one that started the process.
    pub launch: u32,
    pub at: SchedulePoint,
    pub until: SchedulePoint,
    /// The longest that the thread is held, in milliseconds.
    pub limit: u64,
}

/// The `nth` time, from 1, that a process comes to a point of this name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SchedulePoint {
    pub name: String,
    pub nth: u32,
}
