//! How far a replay's screen can be expected to be like the recorded one.

use retake_recording::Screen;

/// Android takes a screen whose shorter side is less than this many density-independent pixels for a phone.
const TABLET_SIDE: i64 = 600;

/// What two screens have in common, whatever they show.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    /// The same size, font scale and language, so the same things fit.
    pub same_room: bool,
    /// The same size, or two phones held upright, so the app arranges itself alike.
    pub same_layout: bool,
    pub translated: bool,
}

impl Fit {
    /// Of two screens of one run.
    pub const SAME: Self = Self { same_room: true, same_layout: true, translated: false };

    pub fn new(recorded: &Screen, live: &Screen, same_font: bool, translated: bool) -> Self {
        let size = |screen: &Screen| {
            [screen.width, screen.height].map(|side| i64::from(side) * 160 / i64::from(screen.dpi.max(1)))
        };
        let is_upright_phone = |[width, height]: [i64; 2]| width < TABLET_SIDE && width < height;
        let (recorded, live) = (size(recorded), size(live));
        Self {
            same_room: recorded == live && same_font && !translated,
            same_layout: recorded == live || (is_upright_phone(recorded) && is_upright_phone(live)),
            translated,
        }
    }
}
