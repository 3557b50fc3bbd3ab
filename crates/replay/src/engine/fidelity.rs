//! Compares what the app shows and has stored with the recording. Nothing here decides whether a step was done.

use std::rc::Rc;

use retake_device::Frame;
use retake_recording::world::Ignored;
use retake_recording::{Identity, NodeRef, Role, Screen, Tree};

use crate::judge::{self, Facts, Likeness};

const MAX_IMAGES: usize = 5;

/// A line for each difference.
pub(super) fn of_screens(recorded: &Facts, live: &Facts, likeness: Likeness, ignored: &[Ignored]) -> Vec<String> {
    leaving_out(ignored, recorded, live, |recorded, live| judge::differences(recorded, live, likeness))
}

pub(super) fn leaving_out<T>(
    ignored: &[Ignored],
    recorded: &Facts,
    live: &Facts,
    compare: impl FnOnce(&Facts, &Facts) -> T,
) -> T {
    if ignored.is_empty() {
        return compare(recorded, live);
    }
    let [recorded, live] = [recorded, live].map(|facts| Facts::new(Rc::new(without(&facts.tree, ignored))));
    compare(&recorded, &live)
}

/// For frames of one device. `recorded` is asked only if the screen has images.
pub(super) fn of_images(
    tree: &Tree,
    live: &Frame,
    recorded: impl FnOnce() -> Option<Frame>,
    ignored: &[Ignored],
) -> Vec<String> {
    let is_compared = |&at: &NodeRef| tree[at].role == Role::Image && !is_ignored(tree, at, ignored);
    let images: Vec<_> = tree.open_nodes().filter(is_compared).filter_map(|at| Some((at, tree.shown(at)?))).collect();
    let Some(recorded) = (!images.is_empty()).then(recorded).flatten() else { return Vec::new() };
    let differing = images.into_iter().filter(|&(_, area)| judge::differs_within(&recorded, live, area));
    differing
        .take(MAX_IMAGES)
        .map(|(at, _)| format!("{} shows another picture", Identity::of(tree, at).name()))
        .collect()
}

fn without(tree: &Tree, ignored: &[Ignored]) -> Tree {
    let mut screen: Screen = tree.screen().clone();
    for (at, _) in tree.nodes().filter(|&(at, _)| is_ignored(tree, at, ignored)) {
        let node = &mut screen.windows[at.window].nodes[at.node];
        (node.text, node.hint, node.description, node.checked, node.rows) = Default::default();
        (node.disabled, node.strings) = Default::default();
    }
    let is_named =
        |key: &str, name: &str| key == name || key.strip_suffix(name).is_some_and(|start| start.ends_with(['/', ':']));
    let is_kept = |key: &String, _: &mut String| {
        !ignored.iter().any(|one| matches!(one, Ignored::Key(name) if is_named(key, name)))
    };
    screen.preferences.retain(is_kept);
    screen.watched.retain(is_kept);
    Tree::new(screen).expect("its shape is that of a tree")
}

pub(super) fn is_ignored(tree: &Tree, at: NodeRef, ignored: &[Ignored]) -> bool {
    ignored.iter().any(|one| match one {
        Ignored::View(name) => {
            tree.lineage(at).any(|outer| [tree[outer].id(), tree[outer].tag.as_deref()].contains(&Some(name)))
        }
        Ignored::Region(edges) => {
            let ([left, top, right, bottom], (x, y)) = (edges.map(f32::from), tree[at].bounds.center());
            (left..=right).contains(&(x * 100.0 / tree.width as f32))
                && (top..=bottom).contains(&(y * 100.0 / tree.height as f32))
        }
        Ignored::Key(_) => false,
    })
}
