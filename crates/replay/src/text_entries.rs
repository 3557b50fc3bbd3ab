//! Follows what a replay enters, by keyboard or on a keypad of the app's own, which a share link then hides.

use std::collections::BTreeSet;

use retake_device::{Frame, Input, TimedInput};
use retake_privacy::{Entered, Keypad, Reason};
use retake_recording::Tree;
use retake_recording::journal::Phase;

/// A text of up to so many characters is kept although another begins with it, since its letters tell nothing of that.
const SHORT_CHARS: usize = 3;
/// Android's codes for the keys that give a character: digits, letters, signs and the number pad.
const CHARACTER_KEYS: [std::ops::RangeInclusive<i32>; 6] = [7..=18, 29..=56, 62..=62, 68..=77, 81..=81, 144..=163];

/// All the text and keys that a replay has entered so far.
#[derive(Default)]
pub(crate) struct TextEntries {
    pub typed: BTreeSet<String>,
    /// The characters of each run of keys.
    pub keyed: Vec<String>,
    /// Whether text has been added to a field whose whole content has not been seen yet.
    is_typing: bool,
    /// Whether the latest input was a key, so that the next continues its run.
    is_keying: bool,
    /// Whether the step that is under way has pressed a key.
    has_pressed_key: bool,
}

impl TextEntries {
    /// Keeps a text. Of one that grows letter by letter, only the start and the whole are kept.
    pub fn note_text(&mut self, text: String) {
        let is_short = |text: &str| text.chars().count() <= SHORT_CHARS;
        if !text.trim().is_empty() && (is_short(&text) || !self.typed.iter().any(|other| other.starts_with(&text))) {
            self.typed.retain(|earlier| is_short(earlier) || !text.starts_with(earlier));
            self.typed.insert(text);
        }
    }

    /// Takes input before it is given. `frame` is of the same screen as `tree`.
    pub fn note_input(&mut self, batch: &[TimedInput], tree: &Tree, frame: Option<&Frame>) {
        let keypad =
            std::cell::LazyCell::new(|| Keypad::of(tree, frame.and_then(|it| it.text.as_deref()).unwrap_or_default()));
        for timed in batch {
            match &timed.input {
                Input::Type { .. } | Input::SetText { .. } | Input::Erase { .. } => self.is_typing = true,
                Input::Touch(touch) if touch.phase == Phase::Down => {
                    let key = touch.pointers.last().and_then(|at| keypad.as_ref()?.key_at(at.x, at.y));
                    // A point or a correction on the same keypad does not end the run.
                    self.is_keying &= keypad.is_some();
                    key.into_iter().for_each(|key| self.note_key(key));
                }
                Input::Key(key) if key.down && CHARACTER_KEYS.iter().any(|codes| codes.contains(&key.code)) => {
                    (self.is_typing, self.has_pressed_key) = (true, true);
                    let digit = [7, 144]
                        .into_iter()
                        .find_map(|zero| char::from_digit(u32::try_from(key.code - zero).ok()?, 10));
                    digit.into_iter().for_each(|digit| self.note_key(digit));
                }
                _ => {}
            }
        }
    }

    /// Keeps the focused field's text after typing, since what was typed in pieces is known as a whole only from there.
    pub fn note_screen(&mut self, tree: &Tree) {
        if std::mem::take(&mut self.is_typing) {
            let fields = tree.nodes().filter(|(_, node)| node.editable && node.focused);
            fields.filter_map(|(_, node)| node.text.clone()).for_each(|text| self.note_text(text));
        }
    }

    /// Whether the step that has just ended, which `description` tells of, pressed a key or failed to.
    pub fn end_step(&mut self, description: &str, tree: &Tree) -> bool {
        let named = Reason::parse(description).subject().and_then(Entered::key_named);
        if let Some(key) = named.filter(|_| !self.has_pressed_key && Keypad::of(tree, &[]).is_some()) {
            self.note_key(key);
        }
        std::mem::take(&mut self.has_pressed_key)
    }

    fn note_key(&mut self, key: char) {
        match self.keyed.last_mut().filter(|_| self.is_keying) {
            Some(run) => run.push(key),
            None => self.keyed.push(key.into()),
        }
        (self.is_keying, self.has_pressed_key) = (true, true);
    }
}
