//! Says how closely a replay's screen can be expected to resemble the recorded one.

use retake_recording::Screen;

/// The shorter side, in dp, from which Android takes a screen for a tablet's rather than a phone's.
const TABLET_SIDE: i64 = 600;

/// What the configurations of two screens have in common, whatever the screens show.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    /// Whether they have the same size, font scale and language, so that the same things fit on both.
    pub same_room: bool,
    /// Whether they have the same size or are both phones held upright, so that the app arranges itself alike.
    pub same_layout: bool,
    /// Whether they are in different languages.
    pub translated: bool,
}

impl Fit {
    /// The fit between two screens of one run.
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
