//! What lies side by side on a wide screen is split among tabs on a narrow one.

use retake_recording::{Identity, Label, NodeRef, Role, Tree};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo, shown};
use retake_align::wording::{agree, plain};

const MAX_TABS: usize = 8;

pub(super) struct Tabs;

impl Pattern for Tabs {
    fn name(&self) -> &str {
        "tabs"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let live = scene.live;
        let heading = scene.clues.recorded.map(|(recorded, at)| headings(recorded, at)).unwrap_or_default();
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
                act: Act::Tap(tab),
                undo: Undo::Tap(current),
            }));
        }
        moves
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        bar_of(step.recorded, step.node).and_then(|_| step.as_uncovering())
    }
}

/// The goal is itself a tab, and the tabs are folded into one button that names the open one.
pub(super) struct FoldedTabs;

impl Pattern for FoldedTabs {
    fn name(&self) -> &str {
        "tabs"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let (live, Some((recorded, tab))) = (scene.live, scene.clues.recorded) else { return Vec::new() };
        let labels = bar_of(recorded, tab).into_iter().flat_map(|bar| recorded.labelled(bar));
        let names: Vec<Label> = labels.filter_map(|at| Label::of(recorded, at)).collect();
        let names_a_tab = |&at: &NodeRef| {
            Identity::of(live, at).labels.first().is_some_and(|label| names.iter().any(|name| agree(name, label)))
        };
        let unfold = |at| Move { description: "Unfolded the tabs".to_owned(), act: Act::Tap(at), undo: Undo::Dismiss };
        shown(live, Role::Dropdown).filter(names_a_tab).map(unfold).collect()
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        let has_tabs = shown(step.live, Role::Tabs).next().is_some();
        let is_folded = step.recorded[step.node].role == Role::Dropdown;
        let has_none = || shown(step.live, Role::Dropdown).next().is_none();
        (is_folded && has_tabs && has_none() && step.offers_next(step.live)).then_some(Relief::ALREADY_THERE)
    }
}

fn bar_of(tree: &Tree, tab: NodeRef) -> Option<NodeRef> {
    tree.lineage(tab).find(|&at| tree[at].role == Role::Tabs)
}

/// The labels before a node, the nearest first. One of them may be its tab's name.
fn headings(tree: &Tree, at: NodeRef) -> Vec<String> {
    let before = std::iter::successors(tree.label_before(at), |&label| tree.label_before(label));
    before.take(100).filter_map(|label| tree[label].label()).map(plain).collect()
}
