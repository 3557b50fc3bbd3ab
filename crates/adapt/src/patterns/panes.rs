//! Adapts to a list and its details, which share a wide screen and are two screens on a narrow one.

use retake_recording::{Identity, NodeRef, Target, Tree};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo};
use retake_align::Matcher;
use retake_align::wording::plain;
use retake_align::{Found, Goal};

/// How many of the live screen's last labels are tested for lying in a row's details. Each test scans the tree.
const MAX_LABELS_TRIED: usize = 16;

/// Goes back to the list, if the goal is in it and the details have taken its place.
pub(super) struct BackToList;

impl Pattern for BackToList {
    fn name(&self) -> &str {
        "panes"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let list =
            context.hints.recorded.and_then(|(recorded, at)| Some(&recorded[recorded.parent(recorded.row_of(at)?)?]));
        let has_its_list = |tree: &Tree| {
            let is_like = |at: NodeRef| {
                list.is_some_and(|list| {
                    tree[at].role.scrolls() && tree[at].resource == list.resource && tree[at].rows == list.rows
                })
            };
            tree.open_nodes().any(is_like)
        };
        let has_goal =
            |tree: &Tree| list.is_some() && (matches!(context.goal.find(tree), Found::One(_)) || has_its_list(tree));
        let is_behind =
            !context.hints.same_layout && context.hints.left_behind.last().is_some_and(|tree| has_goal(tree));
        let back = Move {
            description: "Went back to the other pane".to_owned(),
            action: MoveAction::Leave(None),
            undo: Undo::Keep,
        };
        (is_behind && !has_goal(context.live)).then_some(back).into_iter().collect()
    }
}

/// Taps the row whose details hold the goal, if only the list shows.
pub(super) struct OpenDetails;

impl Pattern for OpenDetails {
    fn name(&self) -> &str {
        "panes"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let Some((recorded, target)) = context.hints.recorded.filter(|_| !context.hints.same_layout) else {
            return Vec::new();
        };
        let open = |row: NodeRef| {
            let Found::One(at) = Matcher::new(&Target::of(recorded, row), recorded, false).find(context.live) else {
                return None;
            };
            let description = format!("Opened the details of {}", Identity::of(context.live, at).name());
            Some(Move { description, action: MoveAction::Tap(at), undo: Undo::Dismiss })
        };
        current_row(recorded, target).and_then(open).into_iter().collect()
    }

    /// Skips a tap on the row whose details already show, since a second tap may mean something else, such as editing.
    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let row = step.recorded.row_of(step.node).filter(|_| !step.fit.same_layout)?;
        let Found::One(here) = Matcher::new(&Target::of(step.recorded, row), step.recorded, false).find(step.live)
        else {
            return None;
        };
        let beside = step.live.open_nodes().rev().filter(|&at| step.live[at].label().is_some());
        let is_current = beside.take(MAX_LABELS_TRIED).any(|at| current_row(step.live, at) == Some(here));
        (is_current && step.changed_screen() && step.is_already_there()).then_some(StepOverride::ALREADY_THERE)
    }
}

/// Returns the row whose details hold `target`: the selected row of a list beside it, or the one that the details name.
fn current_row(tree: &Tree, target: NodeRef) -> Option<NodeRef> {
    let is_beside = |row: NodeRef| {
        let (row, target) = (tree[row].bounds, tree[target].bounds);
        row.right <= target.left || target.right <= row.left
    };
    let has_no_switch = |row: NodeRef| tree.subtree(row).skip(1).all(|at| tree[at].checked.is_none());
    let rows: Vec<NodeRef> =
        tree.open_nodes().filter(|&at| tree.is_row(at) && is_beside(at) && has_no_switch(at)).collect();
    let outside_lists = tree.open_nodes().filter(|&at| tree.row_of(at).is_none());
    let said: std::collections::HashSet<String> = outside_lists.filter_map(|at| tree[at].label()).map(plain).collect();
    let is_named = |row: NodeRef| {
        tree.named_by(row).first().and_then(|&at| tree[at].label()).is_some_and(|name| said.contains(&plain(name)))
    };
    let only = |test: &dyn Fn(NodeRef) -> bool| match rows.iter().filter(|&&row| test(row)).collect::<Vec<_>>()[..] {
        [&row] => Some(row),
        _ => None,
    };
    only(&|row| tree[row].selected).or_else(|| only(&is_named))
}
