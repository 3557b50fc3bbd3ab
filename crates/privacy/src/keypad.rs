//! Finds a keypad of the app's own, on which taps enter text that no field reports.

use std::collections::BTreeSet;

use retake_screen::{DrawnText, NodeRef, Rect, Tree};

/// How many different keys make a keypad of digits, which may lack the zero, and one of letters.
const MIN_DIGITS: usize = 9;
const MIN_LETTERS: usize = 20;
/// The most letters that a telephone's key has below its digit.
const MAX_LETTERS_OF_A_DIGIT: usize = 4;
/// How many levels a key's label may lie below the node that takes the tap.
const MAX_LEVELS: usize = 3;

/// The keys of a keypad.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Keypad(Vec<Key>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Key {
    character: char,
    /// Where its label is.
    label: Rect,
    /// The area that a tap on it may light up.
    area: Rect,
}

impl Keypad {
    /// Finds the keypad on a screen. Its keys are nodes, or else characters that one view draws.
    pub fn of(tree: &Tree, drawn: &[DrawnText]) -> Option<Self> {
        // A month's days and a clock's hours go on past nine.
        let labels = || tree.open_nodes().filter_map(|at| tree[at].label()).chain(drawn.iter().map(|run| &*run.text));
        if ["10", "11", "12"].iter().all(|number| labels().any(|label| label == *number)) {
            return None;
        }
        let of_node = |at: NodeRef| {
            let (character, label) = (character_of_node(tree, at)?, tree.shown(at)?);
            let taker = tree.lineage(at).take(MAX_LEVELS).find(|&outer| tree.takes_taps(outer))?;
            let is_alone = tree.labelled(taker).all(|inner| {
                inner == at || tree[inner].label().is_some_and(|label| label.trim().len() <= MAX_LETTERS_OF_A_DIGIT)
            });
            is_alone.then_some(Key { character, label, area: tree.shown(taker)? })
        };
        let of_run = |run: &DrawnText| {
            let (character, &label) = (character_of(&run.text)?, run.visible.first()?);
            let (x, y) = label.center();
            Some(Key { character, label, area: tree.shown(tree.hit(tree.window_at(x, y)?, x, y)?)? })
        };
        Self::with(tree.open_nodes().filter_map(of_node).collect())
            .or_else(|| Self::with(drawn.iter().filter_map(of_run).collect()))
    }

    fn with(keys: Vec<Key>) -> Option<Self> {
        let characters: BTreeSet<_> = keys.iter().map(|key| key.character).collect();
        let digits = characters.iter().filter(|c| c.is_numeric()).count();
        (digits >= MIN_DIGITS || characters.len() - digits >= MIN_LETTERS).then_some(Self(keys))
    }

    /// What a tap there enters.
    pub fn key_at(&self, x: f32, y: f32) -> Option<char> {
        let distance = |key: &&Key| (key.label.center().0 - x).hypot(key.label.center().1 - y) as u32;
        self.0.iter().filter(|key| key.area.contains(x, y)).min_by_key(distance).map(|key| key.character)
    }

    pub(crate) fn areas(&self) -> impl Iterator<Item = Rect> {
        self.0.iter().map(|key| key.area)
    }
}

/// Returns a key's character by its label, or for a key with a picture by the digit that ends its id.
fn character_of_node(tree: &Tree, at: NodeRef) -> Option<char> {
    let node = &tree[at];
    let by_id = || {
        let id = node.id().or(node.tag.as_deref()).filter(|_| node.text.is_none() && tree.is_leaf(at))?;
        character_of(&id[id.trim_end_matches(|c: char| c.is_ascii_digit()).len()..])
    };
    node.label().and_then(character_of).or_else(by_id).filter(|_| !node.editable)
}

/// Reads the character of a key's label, such as `5`, `5 JKL` or `Q`.
pub(crate) fn character_of(label: &str) -> Option<char> {
    let mut characters = label.trim().chars();
    let (first, rest) = (characters.next()?, characters.as_str().trim_start());
    let has_letters = first.is_numeric() && (3..=MAX_LETTERS_OF_A_DIGIT).contains(&rest.len());
    (first.is_alphanumeric() && (rest.is_empty() || (has_letters && rest.chars().all(|c| c.is_ascii_uppercase()))))
        .then_some(first)
}
