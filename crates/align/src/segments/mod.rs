//! Cuts screens into segments of views that belong together, and pairs the segments of two screens.

mod cut;
mod terms;

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;
use retake_recording::{NodeRef, Rect, Tree};

pub use cut::segments;
use terms::{BagOfWords, similarities};

/// The least cosine similarity of a pair of segments. Those below it were paired only because nothing else was left.
const LEAST_SIMILARITY: f32 = 0.25;
/// The most segments or views that are paired, since the cost of the assignment is cubic in their number.
const MAX_PAIRED: usize = 96;
/// The weight of a view's place in its segment, where its words have a weight of 1.
const ORDER_WEIGHT: f32 = 0.25;

/// A rectangular part of a screen whose views belong together, such as a toolbar or a card.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Segment {
    pub bounds: Rect,
    /// The views that make up the segment. None of them holds another, and a list or a bar is one part.
    pub parts: Vec<NodeRef>,
}

impl Segment {
    /// Returns whether the node is one of the segment's parts, or lies in one.
    pub fn holds(&self, tree: &Tree, node: NodeRef) -> bool {
        self.parts.iter().any(|&part| tree.holds(part, node))
    }

    fn nodes(&self, tree: &Tree) -> impl Iterator<Item = NodeRef> {
        self.parts.iter().flat_map(|&part| tree.subtree(part))
    }
}

/// The segment of a recorded view, and the one that stands for it on a live screen.
pub(crate) struct SegmentPair {
    pub recorded: Segment,
    pub live: Segment,
}

impl SegmentPair {
    /// Returns the segment of `node` with its live partner, if one is clearly the best.
    ///
    /// It takes the pairing of all segments that is best as a whole, so that two like panes do not both claim one.
    pub fn of(recorded: &Tree, node: NodeRef, live: &Tree) -> Option<Self> {
        let (mut ours, mut theirs) = (segments(recorded), segments(live));
        let own = ours.iter().position(|segment| segment.holds(recorded, node))?;
        let bags = |tree: &Tree, segments: &[Segment]| -> Vec<BagOfWords> {
            segments.iter().map(|segment| BagOfWords::of(tree, segment.nodes(tree))).collect()
        };
        if ours.len().max(theirs.len()) > MAX_PAIRED {
            return None;
        }
        let weights = similarities(&bags(recorded, &ours), &bags(live, &theirs));
        let other = assign(&weights)[own]?;
        let is_tied = |(column, weight): (usize, &f32)| column != other && (weight - weights[own][other]).abs() < 1e-4;
        let is_clear = weights[own][other] >= LEAST_SIMILARITY && !weights[own].iter().enumerate().any(is_tied);
        is_clear.then(|| Self { recorded: ours.swap_remove(own), live: theirs.swap_remove(other) })
    }

    /// Returns the live view that is left for `node` once the others are paired, if both segments hold the same kinds
    /// of view.
    pub fn view_for(&self, recorded: &Tree, node: NodeRef, live: &Tree) -> Option<NodeRef> {
        let views = |tree: &Tree, segment: &Segment| -> Vec<NodeRef> {
            segment.nodes(tree).filter(|&at| tree.takes_taps(at)).collect()
        };
        let (ours, theirs) = (views(recorded, &self.recorded), views(live, &self.live));
        if ours.len() != theirs.len() || ours.len() > MAX_PAIRED {
            return None;
        }
        let bags = |tree: &Tree, views: &[NodeRef]| -> Vec<BagOfWords> {
            views.iter().map(|&view| BagOfWords::of(tree, tree.subtree(view))).collect()
        };
        let mut weights = similarities(&bags(recorded, &ours), &bags(live, &theirs));
        for (row, weights) in weights.iter_mut().enumerate() {
            for (column, weight) in weights.iter_mut().enumerate() {
                *weight += ORDER_WEIGHT / (1 + row.abs_diff(column)) as f32;
            }
        }
        let paired: Vec<NodeRef> = assign(&weights).into_iter().map(|to| Some(theirs[to?])).collect::<Option<_>>()?;
        let are_alike = ours.iter().zip(&paired).all(|(&our, &their)| recorded[our].role == live[their].role);
        Some(paired[ours.iter().position(|&view| view == node)?]).filter(|_| are_alike)
    }
}

/// Returns each row's column in the assignment with the greatest total weight.
fn assign(weights: &[Vec<f32>]) -> Vec<Option<usize>> {
    let columns = weights.first().map_or(0, Vec::len);
    if columns == 0 {
        return vec![None; weights.len()];
    }
    // Each row must get a column, so worthless ones are added.
    let weight = |(row, column): (usize, usize)| weights[row].get(column).map_or(0, |weight| (weight * 1e6) as i64);
    let (_, chosen) = kuhn_munkres(&Matrix::from_fn(weights.len(), columns.max(weights.len()), weight));
    chosen.into_iter().map(|column| (column < columns).then_some(column)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_assignment_is_best_as_a_whole_and_not_row_by_row() {
        assert_eq!(assign(&[vec![0.9, 0.8], vec![0.85, 0.1]]), [Some(1), Some(0)]);
        assert_eq!(assign(&[vec![0.2], vec![0.7], vec![0.1]]), [None, Some(0), None]);
        assert_eq!(assign(&[vec![]]), [None]);
    }
}
