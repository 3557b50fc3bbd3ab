//! What a pattern may ask about a recorded step, to tell whether the live screen has any use for it.

use std::sync::Arc;

use retake_recording::{NodeRef, Target, Tree};

use super::Relief;
use crate::arrival;
use crate::scroll;
use retake_align::Matcher;
use retake_align::{Change, Content, Fit};
use retake_align::{Found, Goal};

pub struct Taken<'a> {
    /// The recorded screen before the step, and its target there.
    pub recorded: &'a Tree,
    pub node: NodeRef,
    pub is_drag: bool,
    pub change: &'a Change<'a>,
    pub live: &'a Arc<Tree>,
    pub fit: Fit,
    /// The live screen has nothing like its target.
    pub is_missing: bool,
    /// The target of the next step that has one, with its screen.
    pub next: Option<(&'a Target, &'a Tree)>,
}

impl Taken<'_> {
    /// Whether the next step could be done on `tree`, with no more than scrolling.
    pub(super) fn offers_next(&self, tree: &Tree) -> bool {
        self.next.is_some_and(|(next, its_screen)| {
            match Matcher::new(next, its_screen, self.fit.translated).find(tree) {
                Found::One(node) => tree[node].visible.is_some() || scroll::is_in_scroller(tree, node),
                _ => false,
            }
        })
    }

    /// The next step's target came out only through this one.
    pub(super) fn brought_next(&self) -> bool {
        self.next.is_some() && !self.offers_next(self.recorded)
    }

    /// For a step that opened a menu. `is_absent` says that the live screen has no such menu.
    pub(super) fn as_menu_opener(&self, is_absent: bool) -> Option<Relief> {
        let why = match self.offers_next(self.live) {
            true => Some("what it opened the menu for is already showing"),
            false => (is_absent && !self.fit.same_room)
                .then_some("this screen has no such menu, so the next step looks for its item elsewhere"),
        };
        why.filter(|_| self.brought_next()).map(Relief::Skip)
    }

    /// For a step that only brought more into sight.
    pub(super) fn as_uncovering(&self) -> Option<Relief> {
        let is_there = self.is_missing
            && !self.fit.same_layout
            && arrival::shows_all_it_brought(self.change, &Content::new(Arc::clone(self.live)), self.fit);
        is_there.then_some(Relief::ALREADY_THERE)
    }

    /// In the recording it led to another screen.
    pub(super) fn has_left(&self) -> bool {
        !self.change.is_in_place()
    }

    pub(super) fn is_already_there(&self) -> bool {
        arrival::is_already_there(self.change, &Content::new(Arc::clone(self.live)), self.fit)
    }
}
