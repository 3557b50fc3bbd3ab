//! Plans the drags that scroll a list or a page, without flinging it or pulling it past its end.

use retake_recording::screen::Side;
use retake_recording::{Identity, NodeRef, Rect, Role, Tree};

use crate::aim::{is_behind_drawer, point_in};
use crate::finger::Point;

/// The length of the shortest drag, in dp. It is well past the touch slop, at which a tap becomes a drag.
const LEAST_DRAG: f32 = 32.0;
/// The width, in dp, of the strip at each side of the display where Android takes a swipe for Back.
pub const GESTURE_EDGE: f32 = 32.0;

/// Returns the part of a scroller in which a finger can start and end a drag.
pub fn viewport(tree: &Tree, scroller: NodeRef) -> Option<Rect> {
    let edge = (GESTURE_EDGE * tree.density()) as i32;
    let clear = tree.touchable().intersection(tree.display().inset([edge, 0, edge, 0].into()))?;
    tree.shown(scroller)?.intersection(clear).filter(|_| !is_behind_drawer(tree, scroller))
}

/// Returns whether the node has more to scroll to. A pager does not count, since turning it leaves a page.
fn can_scroll(tree: &Tree, at: NodeRef) -> bool {
    !tree[at].scrolls.is_empty() && tree[at].role != Role::Pager
}

/// Returns whether the node is, or lies in, a scrolling view that shows.
pub fn is_in_scroller(tree: &Tree, node: NodeRef) -> bool {
    tree.lineage(node).any(|at| tree[at].role.scrolls() && tree.shown(at).is_some())
}

/// Returns the lists and pages that have more to show: those of the top window first, and then the largest first.
pub fn scrollers(tree: &Tree) -> Vec<NodeRef> {
    let mut found: Vec<_> =
        tree.open_nodes().filter(|&at| can_scroll(tree, at)).filter_map(|at| Some((at, viewport(tree, at)?))).collect();
    found.sort_by_key(|(at, area)| (std::cmp::Reverse(at.window), -area.area()));
    found.into_iter().map(|(at, _)| at).collect()
}

/// Returns the start and end of a drag that shows more on `side`, by `distance` pixels or else by most of a page.
pub fn drag_ends(tree: &Tree, scroller: NodeRef, side: Side, distance: Option<f32>) -> Option<(Point, Point)> {
    let area = viewport(tree, scroller).filter(|_| tree[scroller].scrolls.contains(&side))?;
    let length = if side.is_vertical() { area.height() } else { area.width() } as f32;
    let starts = [0.85, 0.65, 0.45].into_iter().flat_map(|along| [0.5, 0.25, 0.75, 0.03].map(|across| (along, across)));
    starts.into_iter().find_map(|(along, across): Point| {
        let reach = distance.unwrap_or(length).min(length * (along - 0.15)).max(LEAST_DRAG * tree.density());
        let (along, reach) =
            if matches!(side, Side::Down | Side::Right) { (along, -reach) } else { (1.0 - along, reach) };
        let (x, y) = point_in(area, if side.is_vertical() { (across, along) } else { (along, across) });
        let hit = tree.hit(tree.window_at(x, y)?, x, y)?;
        let takes_drag = |&at: &NodeRef| tree[at].scrolls.contains(&side) || tree[at].role == Role::Slider;
        let end = if side.is_vertical() { (x, (y + reach).max(0.0)) } else { ((x + reach).max(0.0), y) };
        (tree.lineage(hit).find(takes_drag) == Some(scroller)).then_some(((x, y), end))
    })
}

/// Returns the scrolls that bring the point `at` of a node towards the middle: for each, the ancestor to scroll, the
/// side, and the distance in pixels. `at` is in fractions of the node's width and height.
pub fn scrolls_towards(tree: &Tree, node: NodeRef, at: Point) -> Vec<(NodeRef, Side, f32)> {
    let (x, y) = point_in(tree[node].bounds, at);
    let mut ways = Vec::new();
    for scroller in tree.lineage(node).skip(1).filter(|&outer| can_scroll(tree, outer)) {
        let Some(middle) = viewport(tree, scroller).map(Rect::center) else { continue };
        let vertical = (if y > middle.1 { Side::Down } else { Side::Up }, (y - middle.1).abs());
        let horizontal = (if x > middle.0 { Side::Right } else { Side::Left }, (x - middle.0).abs());
        let helps =
            |(side, far): &(Side, f32)| tree[scroller].scrolls.contains(side) && *far > LEAST_DRAG * tree.density();
        ways.extend([vertical, horizontal].into_iter().filter(helps).map(|(side, far)| (scroller, side, far)));
    }
    ways
}

/// Identifies a scroller from one tree to the next, although its index changes as the rows before it come and go.
pub struct TrackedScroller {
    identity: Identity,
    bounds: Rect,
}

impl TrackedScroller {
    pub fn new(tree: &Tree, scroller: NodeRef) -> Self {
        Self { identity: Identity::of(tree, scroller), bounds: tree[scroller].bounds }
    }

    /// Returns what reports call the scroller, such as `the list`.
    pub fn name(&self) -> String {
        format!("the {}", self.identity.role.noun())
    }

    /// Returns the scroller of the same kind in `tree` that overlaps this one most.
    pub fn find(&self, tree: &Tree) -> Option<NodeRef> {
        let is_like = |&at: &NodeRef| {
            let node = &tree[at];
            node.role == self.identity.role
                && node.class == self.identity.class
                && node.resource == self.identity.resource
        };
        let overlap = |at: NodeRef| Some((tree[at].bounds.intersection(self.bounds)?.area(), at));
        tree.open_nodes().filter(is_like).filter_map(overlap).max().map(|(_, at)| at)
    }
}
