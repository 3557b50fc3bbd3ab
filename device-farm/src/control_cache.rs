//! Remembers the verdicts of recent control replays, so that the devices of a matrix share them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use retake_replay::Verdict;

/// How many verdicts are kept. The devices of a matrix come within so many recordings of each other.
const KEPT_CONTROLS: usize = 64;

/// The verdict of one control, which is empty until that has run. It is locked meanwhile, so that the other devices of
/// a matrix wait for it.
pub(crate) type Slot = Arc<Mutex<Option<Arc<Verdict>>>>;

/// The verdicts of the latest controls, each by all that it follows from.
#[derive(Default)]
pub(crate) struct ControlCache(Mutex<VecDeque<(String, Slot)>>);

impl ControlCache {
    /// Gives the slot of a key, and makes it the most recent.
    pub fn slot(&self, key: String) -> Slot {
        let recent = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(own, _)| *own == key).and_then(|place| recent.remove(place));
        let (key, slot) = known.unwrap_or((key, Slot::default()));
        recent.truncate(KEPT_CONTROLS - 1);
        recent.push_front((key, Arc::clone(&slot)));
        slot
    }
}
