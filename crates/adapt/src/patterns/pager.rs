//! Adapts to a pager, which splits among pages on a narrow screen what lies side by side on a wide one.

use std::sync::Arc;

use retake_align::{Alignment, Content, Property, State};
use retake_recording::{NodeRef, Role, Tree};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo, shown};
use crate::scroll::drag_ends;

/// Turns the pages of a live pager, if the recording has no pager around the goal.
pub(super) struct Pager;

impl Pattern for Pager {
    fn name(&self) -> &str {
        "pager"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let had_none = context.hints.recorded.is_some_and(|(recorded, at)| pager_of(recorded, at).is_none());
        if had_none { page_swipes(context.live) } else { Vec::new() }
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        (step.recorded[step.node].role == Role::Pager)
            .then(|| step.skip_if_content_visible().or_else(|| by_its_tab(step)))?
    }
}

/// Replaces a swipe with a tap on the tab that it selected, for a layout whose pages cannot be swiped, as beside a
/// rail.
fn by_its_tab(step: &RecordedStep) -> Option<StepOverride> {
    let after = step.change.after;
    let is_tab = |at: NodeRef| after.lineage(at).any(|outer| after[outer].role == Role::Tabs);
    let mut selected = step
        .change
        .changed_states()
        .filter(|(at, state)| *state == State::Flag(Property::Selected, true) && is_tab(*at));
    let (tab, _) = selected.next().filter(|_| step.is_missing && !step.fit.same_layout)?;
    let live = Content::new(Arc::clone(step.live));
    Alignment::new(after, &live).partner(tab).filter(|&tab| live[tab].clickable).map(StepOverride::TapTab)
}

/// Turns the pages of a live pager that shows fewer of them at once than the recorded one did.
///
/// If both show one page, nothing is turned, since another page would show another record.
pub(super) struct NextPage;

impl Pattern for NextPage {
    fn name(&self) -> &str {
        "pager"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let had_more = |(recorded, at): (&Tree, NodeRef)| {
            let most_here = shown(context.live, Role::Pager).map(|pager| pages(context.live, pager)).max();
            pager_of(recorded, at).is_some_and(|pager| Some(pages(recorded, pager)) > most_here)
        };
        if context.hints.recorded.is_some_and(had_more) { page_swipes(context.live) } else { Vec::new() }
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let own = pager_of(step.recorded, step.node).filter(|&pager| pager == step.node)?;
        let has_more = shown(step.live, Role::Pager).any(|pager| pages(step.live, pager) > pages(step.recorded, own));
        (has_more && step.can_reach_next_target(step.live))
            .then(|| RecordedStep { is_missing: true, ..*step }.skip_if_content_visible())?
    }
}

fn pager_of(tree: &Tree, at: NodeRef) -> Option<NodeRef> {
    tree.lineage(at).find(|&at| tree[at].role == Role::Pager)
}

/// Returns how many pages show whole, side by side.
fn pages(tree: &Tree, pager: NodeRef) -> usize {
    let is_whole = |&page: &NodeRef| tree[page].visible.is_some_and(|part| part.width() == tree[page].bounds.width());
    let mut lefts: Vec<i32> = tree.children(pager).filter(is_whole).map(|page| tree[page].bounds.left).collect();
    lefts.dedup();
    lefts.len()
}

/// Returns a swipe for each direction in which each pager on the screen can turn.
fn page_swipes(live: &Tree) -> Vec<Move> {
    let ways = shown(live, Role::Pager).flat_map(|pager| live[pager].scrolls.iter().map(move |&side| (pager, side)));
    let turn = |(pager, side)| {
        let (from, to) = drag_ends(live, pager, side, None)?;
        let description = format!("Turned to the next page {side}");
        Some(Move { description, action: MoveAction::Swipe(from, to), undo: Undo::Swipe(to, from) })
    };
    ways.filter_map(turn).collect()
}
