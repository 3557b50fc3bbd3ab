//! Describes a recorded step to the patterns, so that they can tell whether the live screen needs it.

use std::sync::Arc;

use retake_recording::{NodeRef, Target, Tree};

use super::StepOverride;
use crate::arrival;
use crate::scroll;
use retake_align::Matcher;
use retake_align::{Change, Content, Fit};
use retake_align::{Found, Goal};

/// A recorded step, together with the live screen on which it is about to be replayed.
pub struct RecordedStep<'a> {
    /// The recorded screen before the step.
    pub recorded: &'a Tree,
    /// The step's target in `recorded`.
    pub node: NodeRef,
    pub is_drag: bool,
    /// What the step changed in the recording.
    pub change: &'a Change<'a>,
    pub live: &'a Arc<Tree>,
    pub fit: Fit,
    /// Whether the live screen has nothing like the step's target.
    pub is_missing: bool,
    /// The target of the next step that has one, with its recorded screen.
    pub next: Option<(&'a Target, &'a Tree)>,
}

impl RecordedStep<'_> {
    /// Returns whether the next step could be done on `tree`, with no more than scrolling.
    pub(super) fn can_reach_next_target(&self, tree: &Tree) -> bool {
        self.next.is_some_and(|(next, its_screen)| {
            match Matcher::new(next, its_screen, self.fit.translated).find(tree) {
                Found::One(node) => tree[node].visible.is_some() || scroll::is_in_scroller(tree, node),
                _ => false,
            }
        })
    }

    /// Returns whether, in the recording, the next step's target could be reached only after this step.
    pub(super) fn revealed_next_target(&self) -> bool {
        self.next.is_some() && !self.can_reach_next_target(self.recorded)
    }

    /// Skips a step that opened a menu for the next step, if the item already shows or the menu does not exist here.
    ///
    /// `is_absent` says that the live screen has no such menu.
    pub(super) fn skip_if_menu_unneeded(&self, is_absent: bool) -> Option<StepOverride> {
        let why = match self.can_reach_next_target(self.live) {
            true => Some("what it opened the menu for is already showing"),
            false => (is_absent && !self.fit.same_room)
                .then_some("this screen has no such menu, so the next step looks for its item elsewhere"),
        };
        why.filter(|_| self.revealed_next_target()).map(StepOverride::Skip)
    }

    /// Skips a step that only revealed more content, if its target is missing and that content already shows.
    pub(super) fn skip_if_content_visible(&self) -> Option<StepOverride> {
        let is_there = self.is_missing
            && !self.fit.same_layout
            && arrival::shows_all_new_labels(self.change, &Content::new(Arc::clone(self.live)), self.fit);
        is_there.then_some(StepOverride::ALREADY_THERE)
    }

    /// Returns whether the step led to another screen in the recording.
    pub(super) fn changed_screen(&self) -> bool {
        !self.change.is_in_place()
    }

    /// Returns whether the live screen is already as the step would leave it.
    pub(super) fn is_already_there(&self) -> bool {
        arrival::is_already_there(self.change, &Content::new(Arc::clone(self.live)), self.fit)
    }
}
