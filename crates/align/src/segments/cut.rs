//! Cuts a screen into segments, by splitting it again and again along the most natural horizontal or vertical line.

use std::collections::HashMap;

use retake_recording::{NodeRef, Rect, Role, Tree};

use super::Segment;

/// How many times over a window is split in two. That bounds it to 64 segments, which keeps pairing them cheap.
const MAX_CUTS_DEEP: usize = 6;
/// The width, in dp, of a gap between views that is reason enough for a cut.
const WIDE_GAP: f32 = 32.0;
/// The most labels that one control has. A view that takes taps and has more is a container of several parts.
const MAX_LABELS: usize = 8;

/// Returns the segments of the open windows. Each view that says or does something lies in exactly one.
pub fn segments(tree: &Tree) -> Vec<Segment> {
    let mut found = Vec::new();
    for window in tree.open_windows().filter(|&window| !tree.windows[window].is_toast()) {
        cut(tree, parts(tree, window), 0, &mut found);
    }
    found
}

/// Returns the views of a window that no cut may pass through: its lists, bars, controls and other content.
fn parts(tree: &Tree, window: usize) -> Vec<NodeRef> {
    let mut parts: Vec<NodeRef> = Vec::new();
    for at in (0..tree.windows[window].nodes.len()).map(|node| NodeRef { window, node }) {
        if parts.last().is_some_and(|&last| tree.holds(last, at)) {
            continue;
        }
        let is_control = tree.takes_taps(at) && tree.labelled(at).len() <= MAX_LABELS;
        let is_content = tree.is_leaf(at) && (tree[at].label().is_some() || tree[at].role != Role::Group);
        if is_indivisible(tree, at) || is_control || is_content {
            parts.push(at);
        }
    }
    parts
}

fn is_indivisible(tree: &Tree, at: NodeRef) -> bool {
    matches!(tree[at].role, Role::List | Role::Grid | Role::Toolbar | Role::Tabs)
}

/// Splits `parts`, which are in the tree's order, for as long as that is natural, and adds the segments to `found`.
fn cut(tree: &Tree, parts: Vec<NodeRef>, depth: usize, found: &mut Vec<Segment>) {
    let halves = (parts.len() > 1 && depth < MAX_CUTS_DEEP).then(|| bisect(tree, &parts)).flatten();
    match halves {
        Some(halves) => halves.into_iter().for_each(|half| cut(tree, half, depth + 1, found)),
        None => {
            let bounds = parts.iter().map(|&part| tree[part].bounds).reduce(union);
            found.extend(bounds.map(|bounds| Segment { bounds, parts }));
        }
    }
}

/// Splits `parts` in two along the best line, or returns `None` if they belong together.
fn bisect(tree: &Tree, parts: &[NodeRef]) -> Option<[Vec<NodeRef>; 2]> {
    let branches = branches(tree, parts);
    let lines = [true, false].map(|across| best_line(tree, parts, &branches, across));
    let is_first: Vec<bool> = match lines.into_iter().flatten().max_by(|a, b| a.naturalness.total_cmp(&b.naturalness)) {
        Some(line) if line.naturalness >= 1.0 => line.is_first,
        Some(_) => return None,
        // Views overlap, so no line can pass. What is drawn last floats above the rest, as a layer of its own.
        None => branches.iter().map(|branch| Some(branch) != branches.last()).collect(),
    };
    let half = |first: bool| parts.iter().zip(&is_first).filter(|part| *part.1 == first).map(|part| *part.0).collect();
    Some([half(true), half(false)])
}

/// Returns, for each part, which child of the parts' nearest common ancestor holds it.
fn branches(tree: &Tree, parts: &[NodeRef]) -> Vec<usize> {
    let (first, last) = (parts[0], parts[parts.len() - 1]);
    let ancestor = tree.lineage(first).find(|&outer| tree.holds(outer, last)).unwrap_or(first);
    let children: Vec<NodeRef> = tree.children(ancestor).collect();
    parts.iter().map(|part| children.partition_point(|child| child.node <= part.node)).collect()
}

/// A line along which some parts could be split in two.
struct Line {
    /// How good a place for a cut it is. From 1 on, a person would cut here.
    naturalness: f32,
    /// For each part, whether it lies before the line.
    is_first: Vec<bool>,
}

/// Returns the most natural line that crosses no part: a horizontal one if `across`, and otherwise a vertical one.
fn best_line(tree: &Tree, parts: &[NodeRef], branches: &[usize], across: bool) -> Option<Line> {
    let span = |index: usize| {
        let Rect { left, top, right, bottom } = tree[parts[index]].bounds;
        if across { (top, bottom) } else { (left, right) }
    };
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_key(|&index| span(index));
    // For each branch: its last place in that order, and how many parts it has.
    let mut extents: HashMap<usize, (usize, usize)> = HashMap::new();
    for (place, &index) in order.iter().enumerate() {
        let extent = extents.entry(branches[index]).or_default();
        *extent = (place, extent.1 + 1);
    }
    let (mut edge, mut open_until, mut best) = (i32::MIN, 0, None::<(f32, usize)>);
    for (place, pair) in order.windows(2).enumerate() {
        edge = edge.max(span(pair[0]).1);
        open_until = open_until.max(extents[&branches[pair[0]]].0);
        let gap = span(pair[1]).0.saturating_sub(edge);
        if gap < 0 {
            continue;
        }
        let divides_groups = open_until <= place && pair.iter().any(|&index| extents[&branches[index]].1 > 1);
        let borders_indivisible = pair.iter().any(|&index| is_indivisible(tree, parts[index]));
        let balance = (place + 1).min(parts.len() - place - 1) as f32 / parts.len() as f32;
        let naturalness = (gap as f32 / (WIDE_GAP * tree.density())).min(1.0)
            + f32::from(u8::from(divides_groups) + u8::from(borders_indivisible))
            + balance / 10.0;
        best = best.filter(|best| best.0 >= naturalness).or(Some((naturalness, place)));
    }
    let (naturalness, place) = best?;
    let mut is_first = vec![false; parts.len()];
    order[..=place].iter().for_each(|&index| is_first[index] = true);
    Some(Line { naturalness, is_first })
}

fn union(a: Rect, b: Rect) -> Rect {
    [a.left.min(b.left), a.top.min(b.top), a.right.max(b.right), a.bottom.max(b.bottom)].into()
}
