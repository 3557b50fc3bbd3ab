//! A sleep that can end early.

use std::thread;
use std::time::{Duration, Instant};

const CHECK_EVERY: Duration = Duration::from_millis(20);

/// Sleeps for `span`, or until `enough` is true.
pub(crate) fn pause(span: Duration, enough: impl Fn() -> bool) {
    let began = Instant::now();
    while began.elapsed() < span && !enough() {
        thread::sleep(CHECK_EVERY);
    }
}
