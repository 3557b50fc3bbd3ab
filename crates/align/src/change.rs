//! Describes what changed between two screens of one run.

use retake_recording::screen::Side;
use retake_recording::{NodeRef, Rect, Tree};

use crate::{Alignment, Content, Property, State};

/// The difference between the screen before a step and the one after it.
pub struct Change<'a> {
    pub before: &'a Content,
    pub after: &'a Content,
    alignment: Alignment<'a>,
}

impl<'a> Change<'a> {
    pub fn new(before: &'a Content, after: &'a Content) -> Self {
        Self { before, after, alignment: Alignment::new(before, after) }
    }

    /// Returns whether nothing that a tree can show has changed, except for where things are.
    pub fn is_empty(&self) -> bool {
        self.before.activity == self.after.activity
            && self.appeared().chain(self.vanished()).next().is_none()
            && !self.after.views.iter().any(|&at| self.is_new(at))
            && self.before.views.iter().all(|&at| self.is_kept(at))
            && self.changed_states().next().is_none()
    }

    /// Returns whether the app changed something on its screen, rather than going to another: the activity is the same,
    /// and at least half of the labels stayed.
    pub fn is_in_place(&self) -> bool {
        self.before.activity == self.after.activity && self.vanished().count() * 2 <= self.before.labels.len()
    }

    /// Returns whether the step at most brought more into sight: nothing went away or changed its state.
    pub fn only_adds(&self) -> bool {
        self.is_in_place() && self.vanished().next().is_none() && self.changed_states().next().is_none()
    }

    /// Returns whether anything is in another place, as after a scroll.
    pub fn has_moved(&self) -> bool {
        has_moved(self.before, self.after)
    }

    /// Returns the labels of the later screen that the earlier one lacks.
    pub fn appeared(&self) -> impl Iterator<Item = NodeRef> {
        self.after.labels.iter().copied().filter(|&at| self.is_new(at))
    }

    /// Returns the labels of the earlier screen that the later one lacks.
    pub fn vanished(&self) -> impl Iterator<Item = NodeRef> {
        self.before.labels.iter().copied().filter(|&at| !self.is_kept(at))
    }

    /// Returns whether a node of the later screen was not there before, or said something else.
    pub fn is_new(&self, at: NodeRef) -> bool {
        self.earlier(at).is_none_or(|was| !self.alignment.says_the_same(was, at))
    }

    /// Returns whether a node of the later screen was in another state before, or is new and in an unusual state.
    pub fn is_new_state(&self, at: NodeRef, state: &State) -> bool {
        self.earlier(at)
            .and_then(|was| self.before.state_like(was, state))
            .map_or(!state.is_usual(), |was| was != *state)
    }

    /// Returns the new state of each view that is on both screens and has changed it. Losing the focus is left out.
    pub fn changed_states(&self) -> impl Iterator<Item = (NodeRef, State)> {
        let kept = self.after.all().filter(|&at| self.after.is_present(at) && self.earlier(at).is_some());
        let states = kept.flat_map(|at| self.after.states(at).map(move |state| (at, state)));
        states.filter(|(at, state)| *state != State::Flag(Property::Focused, false) && self.is_new_state(*at, state))
    }

    fn earlier(&self, at: NodeRef) -> Option<NodeRef> {
        self.alignment.origin(at).filter(|&was| self.before.is_present(was))
    }

    fn is_kept(&self, was: NodeRef) -> bool {
        self.alignment.partner(was).is_some_and(|at| self.after.is_present(at) && self.alignment.says_the_same(was, at))
    }
}

/// Returns whether any node of the later screen is in another place, or any row has been replaced by another.
pub fn has_moved(before: &Tree, after: &Tree) -> bool {
    fn layout(tree: &Tree) -> impl Iterator<Item = (Rect, Option<u32>, Option<&str>, &[Side])> {
        let in_row = |at, node: &'_ retake_recording::Node| node.is_virtual || tree.row_of(at).is_some();
        tree.nodes().filter(|(at, _)| !tree.windows[at.window].is_toast()).map(move |(at, node)| {
            (node.bounds, node.row, node.label().filter(|_| in_row(at, node)), &node.scrolls[..])
        })
    }
    !layout(before).eq(layout(after))
}
