//! Adapts to tabs, which split on a narrow screen what lies side by side on a wide one.

use retake_recording::{Identity, Label, NodeRef, Role, Tree};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo, shown};
use retake_align::wording::{agree, plain};

/// How many tabs of one bar are tried, the likeliest first. Each costs one of a search's few moves.
const MAX_TABS: usize = 8;

/// Opens each other tab, starting with those that are named as a heading before the recorded goal is.
pub(super) struct Tabs;

impl Pattern for Tabs {
    fn name(&self) -> &str {
        "tabs"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let live = context.live;
        let heading = context.hints.recorded.map(|(recorded, at)| headings(recorded, at)).unwrap_or_default();
        let mut moves = Vec::new();
        for bar in shown(live, Role::Tabs) {
            let is_selected = |tab: NodeRef| live.subtree(tab).any(|at| live[at].selected);
            // In Compose the open tab takes no clicks.
            let is_tab =
                |at: NodeRef| live[at].clickable || (live[at].role == Role::Tab && live.parent(at) == Some(bar));
            let (current, mut others): (Vec<_>, Vec<_>) =
                live.subtree(bar).skip(1).filter(|&at| is_tab(at)).partition(|&tab| is_selected(tab));
            // Without knowing which tab is open, there is no way back.
            let Some(&current) = current.first() else { continue };
            let name = |tab: NodeRef| live.labelled(tab).next().and_then(|at| live[at].label()).map(plain);
            others.sort_by_key(|&tab| {
                heading.iter().position(|words| Some(words) == name(tab).as_ref()).unwrap_or(usize::MAX)
            });
            moves.extend(others.into_iter().take(MAX_TABS).map(|tab| Move {
                description: format!("Opened the tab {}", Identity::of(live, tab).name()),
                action: MoveAction::Tap(tab),
                undo: Undo::Tap(current),
            }));
        }
        moves
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        bar_of(step.recorded, step.node).and_then(|_| step.skip_if_content_visible())
    }
}

/// Opens the dropdown that tabs are folded into, which names the open tab, if the goal is itself a tab.
pub(super) struct FoldedTabs;

impl Pattern for FoldedTabs {
    fn name(&self) -> &str {
        "tabs"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let (live, Some((recorded, tab))) = (context.live, context.hints.recorded) else { return Vec::new() };
        let labels = bar_of(recorded, tab).into_iter().flat_map(|bar| recorded.labelled(bar));
        let names: Vec<Label> = labels.filter_map(|at| Label::of(recorded, at)).collect();
        let names_a_tab = |&at: &NodeRef| {
            Identity::of(live, at).labels.first().is_some_and(|label| names.iter().any(|name| agree(name, label)))
        };
        let unfold =
            |at| Move { description: "Unfolded the tabs".to_owned(), action: MoveAction::Tap(at), undo: Undo::Dismiss };
        shown(live, Role::Dropdown).filter(names_a_tab).map(unfold).collect()
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let has_tabs = shown(step.live, Role::Tabs).next().is_some();
        let is_folded = step.recorded[step.node].role == Role::Dropdown;
        let has_none = || shown(step.live, Role::Dropdown).next().is_none();
        (is_folded && has_tabs && has_none() && step.can_reach_next_target(step.live))
            .then_some(StepOverride::ALREADY_THERE)
    }
}

fn bar_of(tree: &Tree, tab: NodeRef) -> Option<NodeRef> {
    tree.lineage(tab).find(|&at| tree[at].role == Role::Tabs)
}

/// Returns the labels before a node, the nearest first. One of them may be the name of its tab on a narrow screen.
fn headings(tree: &Tree, at: NodeRef) -> Vec<String> {
    let before = std::iter::successors(tree.label_before(at), |&label| tree.label_before(label));
    before.take(100).filter_map(|label| tree[label].label()).map(plain).collect()
}
