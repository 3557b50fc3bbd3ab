//! Chooses a point at which a touch reaches a node, and not whatever covers it.

use std::sync::Arc;

use retake_recording::{NodeRef, Rect, Role, Tree};

use crate::finger::Point;

/// The least width and height, in dp, that must show of a node. With less, it only peeks in at an edge.
const MIN_VISIBLE_SIDE: f32 = 20.0;

/// Describes where in a node a touch should land.
#[derive(Debug, Clone, Copy)]
pub struct Aim {
    /// The preferred point, as fractions of the node's width and height.
    pub at: Point,
    /// Whether only `at` will do, because the point has a meaning of its own, as on a slider or a canvas.
    pub exact: bool,
    /// Whether the touch may land on a child that handles taps itself.
    pub may_hit_child: bool,
}

/// A node of the live screen, with the point at which to touch it.
pub struct TouchTarget {
    pub tree: Arc<Tree>,
    pub node: NodeRef,
    pub point: Point,
}

impl Aim {
    /// Aims at the middle of a node, or else at any point of it that is not covered.
    pub const MIDDLE: Self = Self { at: (0.5, 0.5), exact: false, may_hit_child: true };

    /// Returns a point at which a touch reaches `node`: the preferred one, or else the first free one of a grid.
    pub fn point(self, tree: &Tree, node: NodeRef) -> Option<Point> {
        let open = tree.shown(node)?.intersection(tree.touchable()).filter(|_| !is_behind_drawer(tree, node))?;
        let wanted = point_in(tree[node].bounds, self.at);
        let spread = [0.5, 0.25, 0.75, 0.08, 0.92];
        let others = spread.into_iter().flat_map(|y| spread.map(|x| point_in(open, (x, y)))).filter(|_| !self.exact);
        std::iter::once(wanted).chain(others).find(|&(x, y)| open.contains(x, y) && self.lands(tree, node, (x, y)))
    }

    /// Returns whether a touch at this point goes to `node`, or to a view that will do as well.
    fn lands(self, tree: &Tree, node: NodeRef, (x, y): Point) -> bool {
        let window = tree.window_at(x, y).filter(|&window| window == node.window);
        let Some(hit) = window.and_then(|window| tree.hit(window, x, y)) else { return false };
        if tree.holds(node, hit) {
            return hit == node || self.may_hit_child || !tree.takes_taps(hit);
        }
        let is_inert = !tree.takes_taps(hit) && !tree[hit].role.holds_content();
        !tree.takes_taps(node) && (hit.node < node.node || is_inert)
    }
}

/// Returns the point of `area` at these fractions of its width and height.
pub fn point_in(area: Rect, (x, y): Point) -> Point {
    (area.left as f32 + area.width() as f32 * x, area.top as f32 + area.height() as f32 * y)
}

/// Returns whether so little of the node can be touched that it should be scrolled further in, if it can be.
pub fn is_barely_visible(tree: &Tree, node: NodeRef) -> bool {
    let (whole, least) = (tree[node].bounds, (MIN_VISIBLE_SIDE * tree.density()) as i32);
    let open = tree.shown(node).and_then(|part| part.intersection(tree.touchable())).unwrap_or_default();
    open.height() < whole.height().min(least) || open.width() < whole.width().min(least)
}

/// Returns whether the node is in the content beside an open drawer, which takes every touch there.
///
/// In Compose that content has no nodes while the drawer is open.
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
