//! Moves a device's time along with a person's. Input keeps the person's own intervals, however late it arrives.

use std::time::Instant;

/// How far the device stays behind under a finger, so that a move which is on its way is not in its past.
const TOUCH_LAG_MS: u64 = 60;
/// The most time that one tick adds. A device that falls further behind does not catch up.
const MAX_TICK_MS: u64 = 250;

/// Maps real time and a person's time to the device's.
pub(super) struct LiveClock {
    /// A time of the device's, and the real moment that goes with it.
    anchor: (u64, Instant),
    /// The person's time at the latest input.
    input_at: Option<u64>,
}

impl LiveClock {
    pub fn new(now: u64, real: Instant) -> Self {
        Self { anchor: (now, real), input_at: None }
    }

    /// The time that the device should have reached.
    pub fn tick(&mut self, now: u64, real: Instant, is_touched: bool) -> u64 {
        let due = self.anchor.0 + self.since_anchor(real).saturating_sub(if is_touched { TOUCH_LAG_MS } else { 0 });
        if due > now + MAX_TICK_MS {
            self.anchor = (now + MAX_TICK_MS, real);
        }
        due.min(now + MAX_TICK_MS)
    }

    /// The device's time for an input that the person gave at `at`.
    pub fn input(&mut self, at: u64, now: u64, real: Instant) -> u64 {
        let interval =
            self.input_at.and_then(|last| at.checked_sub(last)).filter(|&interval| interval <= 2 * MAX_TICK_MS);
        let due = interval.map_or(now, |interval| self.anchor.0 + interval).max(now);
        (self.anchor, self.input_at) = ((due, real), Some(at));
        due
    }

    fn since_anchor(&self, real: Instant) -> u64 {
        real.saturating_duration_since(self.anchor.1).as_millis() as u64
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn input_keeps_its_intervals_and_a_slow_device_is_not_rushed() {
        let start = Instant::now();
        let after = |millis| start + Duration::from_millis(millis);
        let mut clock = LiveClock::new(1000, start);
        assert_eq!(clock.tick(1000, after(160), true), 1100);
        // Three moves, 16 ms apart, arrive together.
        assert_eq!([7000, 7016, 7032].map(|at| clock.input(at, 1100, after(170))), [1100, 1116, 1132]);
        assert_eq!(clock.tick(1132, after(200), true), 1132);
        assert_eq!(clock.input(7048, 1132, after(215)), 1148);
        assert_eq!(clock.tick(1148, after(9000), true), 1398);
        // A clock that jumps, as after a reload, moves nothing.
        assert_eq!([3, u64::MAX].map(|at| clock.input(at, 1398, after(9001))), [1398; 2]);
    }

    #[test]
    fn the_answer_to_a_tap_is_not_held_back() {
        let start = Instant::now();
        let mut clock = LiveClock::new(1000, start);
        assert_eq!(
            [true, false].map(|touched| clock.tick(1000, start + Duration::from_millis(25), touched)),
            [1000, 1025]
        );
    }
}
