//! What lies side by side on a wide screen is split among pages on a narrow one.

use std::sync::Arc;

use retake_align::{Alignment, Content, Property, State};
use retake_recording::{NodeRef, Role, Tree};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo, shown};
use crate::scroll::stroke;

/// The recording has no pager around the goal.
pub(super) struct Pager;

impl Pattern for Pager {
    fn name(&self) -> &str {
        "pager"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let had_none = scene.clues.recorded.is_some_and(|(recorded, at)| pager_of(recorded, at).is_none());
        if had_none { turns(scene.live) } else { Vec::new() }
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        (step.recorded[step.node].role == Role::Pager).then(|| step.as_uncovering().or_else(|| by_its_tab(step)))?
    }
}

/// Where pages cannot be swiped, as beside a rail, the tab that the swipe selected leads to its page.
fn by_its_tab(step: &Taken) -> Option<Relief> {
    let after = step.change.after;
    let is_tab = |at: NodeRef| after.lineage(at).any(|outer| after[outer].role == Role::Tabs);
    let mut selected = step
        .change
        .changed_states()
        .filter(|(at, state)| *state == State::Flag(Property::Selected, true) && is_tab(*at));
    let (tab, _) = selected.next().filter(|_| step.is_missing && !step.fit.same_layout)?;
    let live = Content::new(Arc::clone(step.live));
    Alignment::new(after, &live).partner(tab).filter(|&tab| live[tab].clickable).map(Relief::Tab)
}

/// The recording's pager shows several pages at once, and the live one fewer. With one page each, another page would be
/// another record.
pub(super) struct NextPage;

impl Pattern for NextPage {
    fn name(&self) -> &str {
        "pager"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let had_more = |(recorded, at): (&Tree, NodeRef)| {
            let most_here = shown(scene.live, Role::Pager).map(|pager| pages(scene.live, pager)).max();
            pager_of(recorded, at).is_some_and(|pager| Some(pages(recorded, pager)) > most_here)
        };
        if scene.clues.recorded.is_some_and(had_more) { turns(scene.live) } else { Vec::new() }
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        let own = pager_of(step.recorded, step.node).filter(|&pager| pager == step.node)?;
        let has_more = shown(step.live, Role::Pager).any(|pager| pages(step.live, pager) > pages(step.recorded, own));
        (has_more && step.offers_next(step.live)).then(|| Taken { is_missing: true, ..*step }.as_uncovering())?
    }
}

fn pager_of(tree: &Tree, at: NodeRef) -> Option<NodeRef> {
    tree.lineage(at).find(|&at| tree[at].role == Role::Pager)
}

/// How many pages show whole, side by side.
fn pages(tree: &Tree, pager: NodeRef) -> usize {
    let is_whole = |&page: &NodeRef| tree[page].visible.is_some_and(|part| part.width() == tree[page].bounds.width());
    let mut lefts: Vec<i32> = tree.children(pager).filter(is_whole).map(|page| tree[page].bounds.left).collect();
    lefts.dedup();
    lefts.len()
}

fn turns(live: &Tree) -> Vec<Move> {
    let ways = shown(live, Role::Pager).flat_map(|pager| live[pager].scrolls.iter().map(move |&side| (pager, side)));
    let turn = |(pager, side)| {
        let (from, to) = stroke(live, pager, side, None)?;
        let description = format!("Turned to the next page {side}");
        Some(Move { description, act: Act::Swipe(from, to), undo: Undo::Swipe(to, from) })
    };
    ways.filter_map(turn).collect()
}
