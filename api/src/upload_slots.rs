//! Bounds how many uploads arrive at once, and how many are examined at once, which is what takes memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::problem::{Problem, Result};

/// How many uploads are examined at once.
///
/// Examining keeps a core busy, so more at once would cost memory and gain little.
const EXAMINED_AT_ONCE: usize = 4;
/// How many clients it takes to use up the room.
const SHARES: usize = 4;
/// How long a refused client is told to wait, by when most uploads have ended.
const RETRY_SECONDS: u64 = 5;

type Counts = Mutex<HashMap<String, usize>>;

/// The room for uploads, shared among clients.
pub struct UploadSlots {
    most: usize,
    by_client: Arc<Counts>,
    turns: Arc<Semaphore>,
}

/// One upload's share of the room, given back when dropped.
pub struct Slot {
    client: String,
    by_client: Arc<Counts>,
}

impl UploadSlots {
    pub fn new(most: usize) -> Self {
        Self { most, by_client: Arc::default(), turns: Arc::new(Semaphore::new(EXAMINED_AT_ONCE)) }
    }

    pub fn admit(&self, client: String) -> Result<Slot> {
        let mut counts = lock(&self.by_client);
        if counts.values().sum::<usize>() >= self.most || counts.get(&client) >= Some(&self.most.div_ceil(SHARES)) {
            let detail = format!("too many uploads are under way; try again in {RETRY_SECONDS} s");
            let mut refusal = Problem::rate_limited(RETRY_SECONDS);
            refusal.detail = detail;
            return Err(refusal);
        }
        *counts.entry(client.clone()).or_default() += 1;
        Ok(Slot { client, by_client: Arc::clone(&self.by_client) })
    }

    /// Waits until an upload that has arrived may be examined.
    pub async fn turn(&self) -> Result<OwnedSemaphorePermit> {
        Arc::clone(&self.turns).acquire_owned().await.map_err(Problem::internal)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut counts = lock(&self.by_client);
        counts.entry(std::mem::take(&mut self.client)).and_modify(|count| *count -= 1);
        counts.retain(|_, count| *count > 0);
    }
}

fn lock(counts: &Counts) -> MutexGuard<'_, HashMap<String, usize>> {
    counts.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn no_client_takes_all_the_room_and_all_together_take_no_more() {
        let slots = UploadSlots::new(8);
        let admit = |client: &str| slots.admit(client.to_owned()).ok();
        let mut taken = Vec::from(["a", "a", "a", "b", "b", "c", "c", "d", "d", "e"].map(admit));
        let refused: Vec<_> = (0..taken.len()).filter(|&index| taken[index].is_none()).collect();
        assert_eq!(refused, [2, 9]);
        taken.remove(0);
        assert!(admit("a").is_some());
    }

    #[test]
    fn an_upload_waits_until_another_has_been_examined() {
        let slots = UploadSlots::new(8);
        let mut turns: Vec<_> = std::iter::from_fn(|| slots.turn().now_or_never()).take(8).collect();
        assert_eq!(turns.len(), EXAMINED_AT_ONCE);
        turns.pop();
        assert!(slots.turn().now_or_never().is_some());
    }
}
