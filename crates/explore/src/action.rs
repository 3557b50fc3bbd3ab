//! What an explorer can do.

use std::fmt;

use retake_recording::flow::key_name;
use retake_recording::quote;
use retake_recording::screen::Side;

use crate::widget::Widget;

pub(crate) const KEY_SEARCH: i32 = 84;

/// One thing that an explorer does to the app or the device.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    /// Launch the app. It is the first action of every trace.
    Start {
        denies_permissions: bool,
    },
    On(Widget, Verb),
    /// Touch two widgets at once.
    Together(Widget, Widget),
    Back,
    Key(i32),
    Wait,
    /// Open the app again once it has left the screen.
    Return,
    PauseResume,
    StopStart,
    /// Have the activity destroyed and made again, as turning the device to and fro does.
    Relaunch,
    ProcessDeath,
    Intent(String),
    Broadcast(String),
    /// Switch a setting to its other state.
    Toggle(Setting),
}

/// What is done to a widget.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Verb {
    Tap,
    DoubleTap,
    LongPress,
    Type(String),
    /// The keyboard's action key.
    Enter,
    /// Move a number picker by so many places.
    Pick(i32),
    ShowRow(u32),
    /// Move a slider to a percentage.
    Seek(u8),
    /// Swipe towards what lies on that side.
    Slide(Side),
}

/// A setting of the device that has two states.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Setting {
    Rotation,
    Fold,
    Theme,
    Network,
    Storage,
}

impl Action {
    /// Whether it changes what a form holds, which matters only once something else is done.
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::On(_, Verb::Type(_) | Verb::Pick(_) | Verb::Seek(_)))
    }

    /// Whether it is a sane means of getting to another screen.
    pub fn is_plain_way(&self) -> bool {
        !matches!(self, Self::On(_, Verb::DoubleTap) | Self::Together(..) | Self::Toggle(_) | Self::ProcessDeath)
    }

    /// What may have the same effect, and is easier to follow.
    pub fn plainer(&self) -> Vec<Self> {
        let tap = |widget: &Widget| Self::On(widget.clone(), Verb::Tap);
        match self {
            Self::Start { denies_permissions: true } => vec![Self::Start { denies_permissions: false }],
            Self::On(widget, Verb::DoubleTap | Verb::LongPress) => vec![tap(widget)],
            Self::Together(first, second) => vec![tap(first), tap(second)],
            _ => Vec::new(),
        }
    }

    /// Whether the two modes do it differently.
    pub fn has_shortcut(&self) -> bool {
        match self {
            Self::On(_, verb) => !matches!(verb, Verb::DoubleTap | Verb::Seek(_) | Verb::Slide(_)),
            action => matches!(action, Self::PauseResume | Self::StopStart | Self::Relaunch),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start { denies_permissions: false } => out.write_str("Launch the app"),
            Self::Start { denies_permissions: true } => out.write_str("Launch the app, and deny it every permission"),
            Self::On(widget, Verb::Tap) => write!(out, "Tap {widget}"),
            Self::On(widget, Verb::DoubleTap) => write!(out, "Double-tap {widget}"),
            Self::On(widget, Verb::LongPress) => write!(out, "Long-press {widget}"),
            Self::On(widget, Verb::Type(text)) => write!(out, "Type {} in {widget}", quote(text)),
            Self::On(widget, Verb::Enter) => write!(out, "Press the keyboard's action key in {widget}"),
            Self::On(widget, Verb::Pick(by)) => write!(out, "Turn {widget} by {by}"),
            Self::On(widget, Verb::ShowRow(row)) => write!(out, "Scroll to row {} of {widget}", u64::from(*row) + 1),
            Self::On(widget, Verb::Seek(percent)) => write!(out, "Move {widget} to {percent}%"),
            Self::On(widget, Verb::Slide(side)) => write!(out, "Swipe {} on {widget}", side.opposite()),
            Self::Together(first, second) => write!(out, "Touch {first} and {second} together"),
            Self::Back => out.write_str("Press Back"),
            Self::Key(KEY_SEARCH) => out.write_str("Press Search"),
            Self::Key(code) => write!(out, "Press {}", key_name(*code)),
            Self::Wait => out.write_str("Wait"),
            Self::Return => out.write_str("Open the app again"),
            Self::PauseResume => out.write_str("Pause and resume the app"),
            Self::StopStart => out.write_str("Go to the home screen and back"),
            Self::Relaunch => out.write_str("Rotate to and fro"),
            Self::ProcessDeath => out.write_str("End the app's process and come back"),
            Self::Intent(link) => write!(out, "Open {link}"),
            Self::Broadcast(action) => write!(out, "Broadcast {action}"),
            Self::Toggle(Setting::Rotation) => out.write_str("Rotate"),
            Self::Toggle(Setting::Fold) => out.write_str("Fold or unfold"),
            Self::Toggle(Setting::Theme) => out.write_str("Switch the theme"),
            Self::Toggle(Setting::Network) => out.write_str("Switch the network"),
            Self::Toggle(Setting::Storage) => out.write_str("Switch the shared storage"),
        }
    }
}
