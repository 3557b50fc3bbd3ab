//! Lets time pass on a session's device.

use std::sync::Arc;

use retake_device::Until;
use retake_recording::Tree;

use super::DeviceSession;
use crate::error::SessionResult;
use crate::timing::{IDLE_WINDOW_MS, SETTLE_TIMEOUT_MS};

/// The longest single wait. What a device reports stays in memory until a wait ends, so a long one is split.
const MAX_WAIT_MS: u64 = 2000;

impl DeviceSession<'_> {
    /// Lets time pass until `time`, or until the app ends its process.
    pub fn wait_until(&mut self, time: u64) -> SessionResult<()> {
        for end in (self.now()..time).step_by(MAX_WAIT_MS as usize).skip(1).chain((time > self.now()).then_some(time)) {
            self.advance(Until::Time { time: end })?;
            if self.has_exited {
                break;
            }
        }
        Ok(())
    }

    /// Lets so many milliseconds pass.
    pub fn wait(&mut self, duration: u64) -> SessionResult<()> {
        self.wait_until(self.now().saturating_add(duration))
    }

    /// Lets time pass in one call to the device.
    pub fn advance(&mut self, until: Until) -> SessionResult<()> {
        self.call(|device| device.advance(until)).map(drop)
    }

    /// Waits until the screen is still. While recording, that screen becomes the outcome of the latest step.
    pub fn settle(&mut self) -> SessionResult<Arc<Tree>> {
        self.settle_within(SETTLE_TIMEOUT_MS)
    }

    /// Does [`Self::settle`], but waits no longer than `limit` milliseconds.
    pub fn settle_within(&mut self, limit: u64) -> SessionResult<Arc<Tree>> {
        self.advance(Until::Settled { quiet: IDLE_WINDOW_MS, limit: limit.min(SETTLE_TIMEOUT_MS) })?;
        self.note_settled()
    }

    /// Asks `test` of the screen, ever less often, until it gives something or `timeout` has passed.
    pub fn poll<T>(&mut self, timeout: u64, mut test: impl FnMut(&Arc<Tree>) -> Option<T>) -> SessionResult<Option<T>> {
        let (mut left, mut pause) = (timeout, 50);
        loop {
            let found = test(&self.read_tree()?);
            if found.is_some() || left == 0 || self.has_exited {
                return Ok(found);
            }
            self.wait(pause.min(left))?;
            (left, pause) = (left.saturating_sub(pause), (pause * 2).min(500));
        }
    }
}
