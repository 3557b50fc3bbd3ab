//! Builds the input events of simple gestures and key presses, timed as a person's are. Times are in milliseconds.

use retake_device::{Input, TimedInput};
use retake_recording::journal::{Key, Phase, Pointer, Touch};
use retake_recording::step::Timed;

/// A point as `(x, y)`, in pixels of the display unless stated otherwise.
pub type Point = (f32, f32);

/// The time between two touch events of a moving finger: one frame at 60 Hz.
const FRAME_MS: u64 = 16;
/// How long a tap holds the finger down: three frames, which is far short of a long press.
const TAP_MS: u64 = 48;

fn touch(after: u64, phase: Phase, (x, y): Point) -> TimedInput {
    TimedInput { after, input: Input::Touch(Touch { phase, pointer: 0, pointers: vec![Pointer { id: 0, x, y }] }) }
}

/// Returns a touch that stays down for `hold` milliseconds.
pub fn press(at: Point, hold: u64) -> Vec<TimedInput> {
    vec![touch(0, Phase::Down, at), touch(hold, Phase::Up, at)]
}

pub fn tap(at: Point) -> Vec<TimedInput> {
    press(at, TAP_MS)
}

/// Returns `count` taps at one point, with `pause` milliseconds between each and the next.
pub fn taps(at: Point, count: u32, pause: u64) -> Vec<TimedInput> {
    let starts = (0..u64::from(count)).map(|index| index * (TAP_MS + pause));
    starts.flat_map(|start| [touch(start, Phase::Down, at), touch(start + TAP_MS, Phase::Up, at)]).collect()
}

/// Returns a touch that begins just after the time `after` and is cancelled at once, so that it does nothing.
pub fn cancelled_touch(at: Point, after: u64) -> Vec<TimedInput> {
    vec![touch(after + FRAME_MS, Phase::Down, at), touch(after + 2 * FRAME_MS, Phase::Cancel, at)]
}

/// Returns a tap of two fingers, which come down one just after the other and lift in the same instant.
pub fn two_finger_tap(first: Point, second: Point) -> Vec<TimedInput> {
    let pointers = [(0, first), (1, second)].map(|(id, (x, y))| Pointer { id, x, y }).to_vec();
    let other = |after, phase| TimedInput {
        after,
        input: Input::Touch(Touch { phase, pointer: 1, pointers: pointers.clone() }),
    };
    vec![
        touch(0, Phase::Down, first),
        other(FRAME_MS, Phase::Down),
        other(TAP_MS, Phase::Up),
        touch(TAP_MS, Phase::Up, first),
    ]
}

/// Returns a swipe that lifts while it is still moving, and so flings.
pub fn swipe(from: Point, to: Point, duration: u64) -> Vec<TimedInput> {
    let moves = (duration / FRAME_MS).max(2);
    let mut batch = vec![touch(0, Phase::Down, from)];
    batch.extend((1..=moves).map(|index| {
        let part = index as f32 / moves as f32;
        touch(duration * index / moves, Phase::Move, (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part))
    }));
    batch.push(touch(duration, Phase::Up, to));
    batch
}

/// Returns a drag that comes to rest before it lifts, so that the content moves no further than the finger.
pub fn drag(from: Point, to: Point) -> Vec<TimedInput> {
    let duration = 6 * FRAME_MS;
    let mut batch = swipe(from, to, duration);
    batch.pop();
    batch.extend(
        [(60, Phase::Move), (120, Phase::Move), (130, Phase::Up)]
            .map(|(rest, phase)| touch(duration + rest, phase, to)),
    );
    batch
}

/// Returns a press and a release of the key with this Android key code.
pub fn key(code: i32) -> Vec<TimedInput> {
    [(0, true), (TAP_MS, false)]
        .map(|(after, down)| TimedInput { after, input: Input::Key(Key { code, down, meta: 0 }) })
        .into()
}

/// Returns recorded key events as input, with their recorded timing.
pub fn keys(keys: &[Timed<Key>]) -> Vec<TimedInput> {
    keys.iter().map(|key| TimedInput { after: key.after, input: Input::Key(key.value) }).collect()
}
