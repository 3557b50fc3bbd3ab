//! What a replay looks for on a screen.

use retake_recording::{NodeRef, Selector, Tree};

/// What a screen has of a goal.
pub enum Found {
    One(NodeRef),
    /// So many are equally good.
    Ambiguous(usize),
    None,
}

/// What is looked for.
pub trait Goal {
    fn name(&self) -> String;

    /// It need not show.
    fn find(&self, tree: &Tree) -> Found;

    /// Where in its list it is expected.
    fn row(&self) -> Option<u32> {
        None
    }

    /// How a script names it.
    fn selector(&self) -> Option<&Selector> {
        None
    }
}

impl Goal for Selector {
    fn selector(&self) -> Option<&Selector> {
        Some(self)
    }

    fn name(&self) -> String {
        self.to_string()
    }

    fn find(&self, tree: &Tree) -> Found {
        let found = Selector::find(self, tree).first().copied().or_else(|| self.find_anywhere(tree).first().copied());
        found.map_or(Found::None, Found::One)
    }
}
