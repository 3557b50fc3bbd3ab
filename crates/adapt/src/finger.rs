//! The touches of one finger, timed as a person's are.

use retake_device::{Input, TimedInput};
use retake_recording::journal::{Key, Phase, Pointer, Touch};
use retake_recording::step::Timed;

pub type Point = (f32, f32);

const FRAME: u64 = 16;
const TAP: u64 = 48;

fn touch(after: u64, phase: Phase, (x, y): Point) -> TimedInput {
    TimedInput { after, input: Input::Touch(Touch { phase, pointer: 0, pointers: vec![Pointer { id: 0, x, y }] }) }
}

pub fn press(at: Point, hold: u64) -> Vec<TimedInput> {
    vec![touch(0, Phase::Down, at), touch(hold, Phase::Up, at)]
}

pub fn tap(at: Point) -> Vec<TimedInput> {
    press(at, TAP)
}

pub fn taps(at: Point, count: u32, pause: u64) -> Vec<TimedInput> {
    let starts = (0..u64::from(count)).map(|index| index * (TAP + pause));
    starts.flat_map(|start| [touch(start, Phase::Down, at), touch(start + TAP, Phase::Up, at)]).collect()
}

/// A touch that is taken back at once, and so does nothing.
pub fn brush(at: Point, after: u64) -> Vec<TimedInput> {
    vec![touch(after + FRAME, Phase::Down, at), touch(after + 2 * FRAME, Phase::Cancel, at)]
}

/// Two fingers come down one just after the other, and lift in the same instant.
pub fn together(first: Point, second: Point) -> Vec<TimedInput> {
    let pointers = [(0, first), (1, second)].map(|(id, (x, y))| Pointer { id, x, y }).to_vec();
    let other = |after, phase| TimedInput {
        after,
        input: Input::Touch(Touch { phase, pointer: 1, pointers: pointers.clone() }),
    };
    vec![touch(0, Phase::Down, first), other(FRAME, Phase::Down), other(TAP, Phase::Up), touch(TAP, Phase::Up, first)]
}

/// Lifts while it is still moving, which flings.
pub fn swipe(from: Point, to: Point, duration: u64) -> Vec<TimedInput> {
    let moves = (duration / FRAME).max(2);
    let mut batch = vec![touch(0, Phase::Down, from)];
    batch.extend((1..=moves).map(|index| {
        let part = index as f32 / moves as f32;
        touch(duration * index / moves, Phase::Move, (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part))
    }));
    batch.push(touch(duration, Phase::Up, to));
    batch
}

/// Comes to rest before it lifts, so that the content moves no further than the finger.
pub fn drag(from: Point, to: Point) -> Vec<TimedInput> {
    let duration = 6 * FRAME;
    let mut batch = swipe(from, to, duration);
    batch.pop();
    batch.extend(
        [(60, Phase::Move), (120, Phase::Move), (130, Phase::Up)]
            .map(|(rest, phase)| touch(duration + rest, phase, to)),
    );
    batch
}

pub fn key(code: i32) -> Vec<TimedInput> {
    [(0, true), (TAP, false)]
        .map(|(after, down)| TimedInput { after, input: Input::Key(Key { code, down, meta: 0 }) })
        .into()
}

pub fn keys(keys: &[Timed<Key>]) -> Vec<TimedInput> {
    keys.iter().map(|key| TimedInput { after: key.after, input: Input::Key(key.value) }).collect()
}
