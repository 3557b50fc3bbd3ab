//! Defines what a replay can look for on a screen.

use retake_recording::{NodeRef, Selector, Tree};

/// The result of looking for a goal on one screen.
pub enum Found {
    One(NodeRef),
    /// This many nodes match equally well.
    Ambiguous(usize),
    None,
}

/// A view that a replay looks for, such as a recorded target or what a flow's selector describes.
pub trait Goal {
    /// Returns what messages call the goal.
    fn name(&self) -> String;

    /// Looks for the goal in `tree`. The node that is found need not be visible.
    fn find(&self, tree: &Tree) -> Found;

    /// Returns the position in its list at which the goal is expected, if that is known.
    fn row(&self) -> Option<u32> {
        None
    }

    /// Returns the selector by which a flow names the goal, if one does.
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
