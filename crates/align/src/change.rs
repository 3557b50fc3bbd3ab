//! What changed between two screens of one run.

use retake_recording::screen::Side;
use retake_recording::{NodeRef, Rect, Tree};

use crate::{Alignment, Content, Property, State};

/// A screen before a step and the one after it, aligned.
pub struct Change<'a> {
    pub before: &'a Content,
    pub after: &'a Content,
    alignment: Alignment<'a>,
}

impl<'a> Change<'a> {
    pub fn new(before: &'a Content, after: &'a Content) -> Self {
        Self { before, after, alignment: Alignment::new(before, after) }
    }

    /// Nothing that a tree can show has changed, but for where things are.
    pub fn is_empty(&self) -> bool {
        self.before.activity == self.after.activity
            && self.appeared().chain(self.vanished()).next().is_none()
            && !self.after.views.iter().any(|&at| self.is_new(at))
            && self.before.views.iter().all(|&at| self.is_kept(at))
            && self.changed_states().next().is_none()
    }

    /// The app changed something on its screen, rather than going to another.
    pub fn is_in_place(&self) -> bool {
        self.before.activity == self.after.activity && self.vanished().count() * 2 <= self.before.labels.len()
    }

    /// More came into sight, and nothing went or changed its state.
    pub fn only_adds(&self) -> bool {
        self.is_in_place() && self.vanished().next().is_none() && self.changed_states().next().is_none()
    }

    /// Whether anything is in another place, as after a scroll.
    pub fn has_moved(&self) -> bool {
        has_moved(self.before, self.after)
    }

    /// The labels of the later screen that the earlier lacks.
    pub fn appeared(&self) -> impl Iterator<Item = NodeRef> {
        self.after.labels.iter().copied().filter(|&at| self.is_new(at))
    }

    /// The labels of the earlier screen that the later lacks.
    pub fn vanished(&self) -> impl Iterator<Item = NodeRef> {
        self.before.labels.iter().copied().filter(|&at| !self.is_kept(at))
    }

    /// Whether a node of the later screen was not there before, or said something else.
    pub fn is_new(&self, at: NodeRef) -> bool {
        self.earlier(at).is_none_or(|was| !self.alignment.says_the_same(was, at))
    }

    /// Whether a node of the later screen was in another state before, or is new and in no usual one.
    pub fn is_new_state(&self, at: NodeRef, state: &State) -> bool {
        self.earlier(at)
            .and_then(|was| self.before.state_like(was, state))
            .map_or(!state.is_usual(), |was| was != *state)
    }

    /// The states that views of both screens have changed to.
    pub fn changed_states(&self) -> impl Iterator<Item = (NodeRef, State)> {
        let kept = self.after.all().filter(|&at| self.after.counts(at) && self.earlier(at).is_some());
        let states = kept.flat_map(|at| self.after.states(at).map(move |state| (at, state)));
        states.filter(|(at, state)| *state != State::Flag(Property::Focused, false) && self.is_new_state(*at, state))
    }

    fn earlier(&self, at: NodeRef) -> Option<NodeRef> {
        self.alignment.origin(at).filter(|&was| self.before.counts(was))
    }

    fn is_kept(&self, was: NodeRef) -> bool {
        self.alignment.partner(was).is_some_and(|at| self.after.counts(at) && self.alignment.says_the_same(was, at))
    }
}

/// Whether any node of the later screen is in another place, or any row is another.
pub fn has_moved(before: &Tree, after: &Tree) -> bool {
    fn layout(tree: &Tree) -> impl Iterator<Item = (Rect, Option<u32>, Option<&str>, &[Side])> {
        let in_row = |at, node: &'_ retake_recording::Node| node.is_virtual || tree.row_of(at).is_some();
        tree.nodes().filter(|(at, _)| !tree.windows[at.window].is_toast()).map(move |(at, node)| {
            (node.bounds, node.row, node.label().filter(|_| in_row(at, node)), &node.scrolls[..])
        })
    }
    !layout(before).eq(layout(after))
}
