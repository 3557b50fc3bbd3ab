//! Gestures: the touches from the first finger's coming down until the last one lifts.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::journal::{Phase, Touch};
use crate::screen::Side;
use crate::target::Target;
use crate::text::is_default;
use crate::timed::Timed;

/// The distance within which a finger has not moved, in density-independent pixels. It is Android's touch slop.
const TOUCH_SLOP: f32 = 8.0;
/// How long a finger rests before Android takes it for a long press.
const LONG_PRESS_MS: u64 = 400;

/// The touches of one step, and what kind of gesture they make.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gesture {
    pub kind: GestureKind,
    /// Points are pixels from the top left of the step's target, or of the display if it has none.
    pub touches: Vec<Timed<Touch>>,
    /// Where a drag ended or a second finger came down, if that was another node.
    #[serde(default, skip_serializing_if = "is_default")]
    pub second: Option<Box<Target>>,
}

/// The kind of a gesture, which decides how it is adapted to another screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GestureKind {
    /// One tap, or several in quick succession.
    Tap,
    LongPress,
    /// A tap beside a dialog or a popup.
    TapOutside,
    /// One finger that moved a list or a page.
    Scroll,
    /// One moving finger that did not scroll.
    Drag,
    MultiTouch,
}

impl Gesture {
    /// Tells taps, long presses, drags and several fingers apart, from the touches alone.
    pub fn from_touches(touches: Vec<Timed<Touch>>, density: f32) -> Self {
        let mut gesture = Self { kind: GestureKind::Tap, touches, second: None };
        if gesture.touches.iter().any(|touch| touch.value.pointers.len() > 1) {
            gesture.kind = GestureKind::MultiTouch;
        } else if gesture.moved_after(density).is_some() {
            gesture.kind = GestureKind::Drag;
        } else if gesture.touches.last().is_some_and(|last| last.after >= LONG_PRESS_MS) {
            gesture.kind = GestureKind::LongPress;
        }
        gesture
    }

    /// The path of the first finger.
    pub fn path(&self) -> impl DoubleEndedIterator<Item = (f32, f32)> {
        self.touches.iter().filter_map(|touch| touch.value.pointers.first()).map(|pointer| (pointer.x, pointer.y))
    }

    pub fn start(&self) -> (f32, f32) {
        self.path().next().unwrap_or_default()
    }

    pub fn finish(&self) -> (f32, f32) {
        self.path().next_back().unwrap_or_default()
    }

    /// Which way the finger mostly went.
    pub fn heading(&self) -> Side {
        let (start, finish) = (self.start(), self.finish());
        match (finish.0 - start.0, finish.1 - start.1) {
            (x, y) if x.abs() > y.abs() && x > 0.0 => Side::Right,
            (x, y) if x.abs() > y.abs() => Side::Left,
            (_, y) if y > 0.0 => Side::Down,
            _ => Side::Up,
        }
    }

    pub fn taps(&self) -> usize {
        self.touches.iter().filter(|touch| touch.value.phase == Phase::Down).count()
    }

    /// Returns whether the finger rested for as long as a long press before it moved, as when something is picked up.
    pub fn was_held(&self, density: f32) -> bool {
        self.moved_after(density).is_some_and(|after| after >= LONG_PRESS_MS)
    }

    /// Writes the gesture in words. With no name for its target, the point where it began is named.
    pub(crate) fn describe(&self, target: Option<String>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (x, y) = self.start();
        let target = target.unwrap_or_else(|| format!("the point {x:.0},{y:.0}"));
        match (self.kind, self.second.as_ref().map(|second| second.identity.name())) {
            (GestureKind::Tap, _) => match self.taps() {
                2 => write!(out, "Double-tap {target}"),
                taps @ 3.. => write!(out, "Tap {target} {taps} times"),
                _ => write!(out, "Tap {target}"),
            },
            (GestureKind::LongPress, _) => write!(out, "Long-press {target}"),
            (GestureKind::TapOutside, _) => out.write_str("Tap outside the window"),
            (GestureKind::Scroll, _) => write!(out, "Scroll {} in {target}", self.heading().opposite()),
            (GestureKind::Drag, Some(second)) => write!(out, "Drag {target} to {second}"),
            (GestureKind::Drag, None) => write!(out, "Swipe {} on {target}", self.heading()),
            (GestureKind::MultiTouch, Some(second)) => write!(out, "Touch {target} and {second} together"),
            (GestureKind::MultiTouch, None) => write!(out, "Touch {target} with several fingers"),
        }
    }

    fn moved_after(&self, density: f32) -> Option<u64> {
        let (x, y) = self.start();
        let far = |touch: &Touch| touch.pointers.iter().any(|at| (at.x - x).hypot(at.y - y) > TOUCH_SLOP * density);
        self.touches.iter().find(|touch| far(&touch.value)).map(|touch| touch.after)
    }
}
