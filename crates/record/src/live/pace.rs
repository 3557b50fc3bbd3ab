//! Moves a device's time along with a person's. Input keeps the person's own intervals, however late it arrives.

use std::time::Instant;

/// Under a finger the device stays this many milliseconds behind, so that a move which is on its way is not in its past.
const LAG: u64 = 60;
/// A device that falls further behind than this does not catch up.
const LONGEST_TICK: u64 = 250;

pub(super) struct Pace {
    /// A time of the device's, and the real moment that goes with it.
    anchor: (u64, Instant),
    /// The person's time at the latest input.
    input_at: Option<u64>,
}

impl Pace {
    pub fn new(now: u64, real: Instant) -> Self {
        Self { anchor: (now, real), input_at: None }
    }

    /// The time that the device should have reached.
    pub fn tick(&mut self, now: u64, real: Instant, is_touched: bool) -> u64 {
        let due = self.anchor.0 + self.since_anchor(real).saturating_sub(if is_touched { LAG } else { 0 });
        if due > now + LONGEST_TICK {
            self.anchor = (now + LONGEST_TICK, real);
        }
        due.min(now + LONGEST_TICK)
    }

    /// The device's time for an input that the person gave at `at`.
    pub fn input(&mut self, at: u64, now: u64, real: Instant) -> u64 {
        let interval =
            self.input_at.and_then(|last| at.checked_sub(last)).filter(|&interval| interval <= 2 * LONGEST_TICK);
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
        let mut pace = Pace::new(1000, start);
        assert_eq!(pace.tick(1000, after(160), true), 1100);
        // Three moves, 16 ms apart, arrive together.
        assert_eq!([7000, 7016, 7032].map(|at| pace.input(at, 1100, after(170))), [1100, 1116, 1132]);
        assert_eq!(pace.tick(1132, after(200), true), 1132);
        assert_eq!(pace.input(7048, 1132, after(215)), 1148);
        assert_eq!(pace.tick(1148, after(9000), true), 1398);
        // A clock that jumps, as after a reload, moves nothing.
        assert_eq!([3, u64::MAX].map(|at| pace.input(at, 1398, after(9001))), [1398; 2]);
    }

    #[test]
    fn the_answer_to_a_tap_is_not_held_back() {
        let start = Instant::now();
        let mut pace = Pace::new(1000, start);
        assert_eq!(
            [true, false].map(|touched| pace.tick(1000, start + Duration::from_millis(25), touched)),
            [1000, 1025]
        );
    }
}
