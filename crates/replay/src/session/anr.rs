//! Provokes an ANR. Android notices that an app hangs only when input waits for it, and that input is never recorded.

use retake_device::TimedInput;

use super::DeviceSession;

impl DeviceSession<'_> {
    /// Sets whether each later input is followed at once by a touch that does nothing.
    pub fn set_provokes_anr(&mut self, provokes_anr: bool) {
        self.provokes_anr = provokes_anr;
    }

    /// Ends a batch with that touch, if one is wanted.
    pub(super) fn add_anr_touch(&self, batch: &mut Vec<TimedInput>) {
        if self.provokes_anr {
            let after = batch.last().map_or(0, |last| last.after);
            batch.extend(retake_adapt::finger::cancelled_touch(self.latest.display().center(), after));
        }
    }
}
