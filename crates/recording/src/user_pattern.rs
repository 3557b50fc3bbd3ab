//! A user's own pattern, which docs/replay.md describes.

use serde::{Deserialize, Serialize};

use crate::selector::Selector;

/// A user's rule that, to reach a view which is not on the screen, another must be tapped first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UserPattern {
    /// What reports call it.
    pub name: String,
    pub to_reach: Selector,
    pub first: Selector,
    /// What takes the tap back. Without it: Back if a window came up, or else the same tap again.
    pub undo: Option<Selector>,
}
