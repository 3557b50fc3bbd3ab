//! Where to put a finger so that it lands on a node, and not on whatever lies over it.

use std::sync::Arc;

use retake_recording::{NodeRef, Rect, Role, Tree};

use crate::finger::Point;

/// A node of which less than this many density-independent pixels show is only peeking in.
const SLIVER: f32 = 20.0;

#[derive(Debug, Clone, Copy)]
pub struct Aim {
    /// The point that is wanted, as fractions of the node's width and height.
    pub at: Point,
    /// The point has a meaning of its own, as on a slider or a canvas, so no other will do.
    pub exact: bool,
    /// It may land on a child that handles taps itself.
    pub children_count: bool,
}

/// A target within reach.
pub struct Spot {
    pub tree: Arc<Tree>,
    pub node: NodeRef,
    pub point: Point,
}

impl Aim {
    pub const MIDDLE: Self = Self { at: (0.5, 0.5), exact: false, children_count: true };

    pub fn point(self, tree: &Tree, node: NodeRef) -> Option<Point> {
        let open = tree.shown(node)?.intersection(tree.touchable()).filter(|_| !is_behind_drawer(tree, node))?;
        let wanted = point_in(tree[node].bounds, self.at);
        let spread = [0.5, 0.25, 0.75, 0.08, 0.92];
        let others = spread.into_iter().flat_map(|y| spread.map(|x| point_in(open, (x, y)))).filter(|_| !self.exact);
        std::iter::once(wanted).chain(others).find(|&(x, y)| open.contains(x, y) && self.lands(tree, node, (x, y)))
    }

    fn lands(self, tree: &Tree, node: NodeRef, (x, y): Point) -> bool {
        let window = tree.window_at(x, y).filter(|&window| window == node.window);
        let Some(hit) = window.and_then(|window| tree.hit(window, x, y)) else { return false };
        if tree.holds(node, hit) {
            return hit == node || self.children_count || !tree.takes_taps(hit);
        }
        let is_inert = !tree.takes_taps(hit) && !tree[hit].role.holds_content();
        !tree.takes_taps(node) && (hit.node < node.node || is_inert)
    }
}

pub fn point_in(area: Rect, (x, y): Point) -> Point {
    (area.left as f32 + area.width() as f32 * x, area.top as f32 + area.height() as f32 * y)
}

/// So little of it is in the open that it should be scrolled further in, if it can be.
pub fn is_sliver(tree: &Tree, node: NodeRef) -> bool {
    let (whole, least) = (tree[node].bounds, (SLIVER * tree.density()) as i32);
    let open = tree.shown(node).and_then(|part| part.intersection(tree.touchable())).unwrap_or_default();
    open.height() < whole.height().min(least) || open.width() < whole.width().min(least)
}

/// An open drawer takes every touch on the content beside it. In Compose that content has no nodes meanwhile.
pub fn is_behind_drawer(tree: &Tree, node: NodeRef) -> bool {
    tree.lineage(node).any(|part| {
        let Some(drawer) =
            tree.parent(part).filter(|&parent| tree[parent].role == Role::Drawer && !tree[parent].is_virtual)
        else {
            return false;
        };
        let overlaps = |panel: NodeRef| tree[panel].visible.and_then(|shown| shown.intersection(tree[part].bounds));
        let is_open = |area: Rect| area.width() as f32 > 100.0 * tree.density();
        tree.children(drawer).filter(|panel| panel.node > part.node).filter_map(overlaps).any(is_open)
    })
}
