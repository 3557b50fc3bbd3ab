//! Whether a step had its recorded effect, and whether two screens correspond. Pure functions of trees.
//!
//! The rules lean one way: when the evidence is missing, the answer is no.

mod correspond;
mod crash;
mod effect;
mod facts;
mod pixels;
mod preferences;

use retake_recording::Screen;

pub(crate) use correspond::{corresponds, differences, is_part_of, state_in_words};
pub(crate) use crash::is_same_crash;
pub(crate) use effect::{Change, SLIDER_TOLERANCE, is_already_there, judge, shows_all_it_brought};
pub(crate) use facts::{Fact, Facts, Property, Value};
pub(crate) use pixels::differs_within;
pub(crate) use preferences::same_choice;

/// Android takes a screen whose shorter side is less than this many density-independent pixels for a phone.
const TABLET_SIDE: i32 = 600;

/// How far the replay's screen can be expected to be like the recorded one.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Likeness {
    /// The same size, font scale and language, so the same things fit.
    pub same_fit: bool,
    /// The same size, or two phones held the same way, so the app arranges itself alike.
    pub same_layout: bool,
    pub translated: bool,
    /// The step was a drag on a screen of another size, so numbers that follow from it may be a little off.
    pub numbers_may_differ: bool,
}

impl Likeness {
    pub fn new(recorded: &Screen, live: &Screen, same_font: bool, translated: bool) -> Self {
        let size = |screen: &Screen| {
            [screen.width, screen.height].map(|side| i64::from(side) * 160 / i64::from(screen.dpi.max(1)))
        };
        let phone = |[width, height]: [i64; 2]| (width.min(height) < TABLET_SIDE.into()).then_some(width < height);
        let (recorded, live) = (size(recorded), size(live));
        Self {
            same_fit: recorded == live && same_font && !translated,
            same_layout: recorded == live || (phone(recorded) == Some(true) && phone(live) == Some(true)),
            translated,
            numbers_may_differ: false,
        }
    }
}
