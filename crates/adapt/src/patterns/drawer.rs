//! Adapts to a navigation drawer, which holds on one screen what a rail, a bottom bar or a side pane does on another.

use retake_recording::{NodeRef, Role, Tree};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo, is_navigation_button, shown};
use crate::aim::{is_behind_drawer, point_in};
use crate::finger::Point;

/// Opens the drawer, by its button or else by a swipe from the edge.
pub(super) struct OpenDrawer;

impl Pattern for OpenDrawer {
    fn name(&self) -> &str {
        "drawer"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let live = context.live;
        let drawer = shown(live, Role::Drawer).find(|&at| !live[at].is_virtual);
        // The same button may be Up, which leaves the screen. Only its name tells.
        let opens_drawer = |&at: &NodeRef| {
            let labels = live.labelled(at).map(|inner| &live[inner]);
            let mut names = labels.flat_map(|node| node.strings.iter().map(String::as_str).chain(node.label()));
            // Compose gives the button no name of its own, and apps call it after its icon.
            let words = if live[at].is_virtual { &["drawer", "menu"][..] } else { &["drawer"] };
            is_navigation_button(live, at)
                && names.any(|name| words.iter().any(|word| name.to_lowercase().contains(word)))
        };
        let from_edge = drawer.map(|drawer| {
            let (from, to) = if live[drawer].rtl { (0.997, 0.3) } else { (0.003, 0.7) };
            MoveAction::Swipe(point_in(live[drawer].bounds, (from, 0.5)), point_in(live[drawer].bounds, (to, 0.5)))
        });
        let action =
            live.open_nodes().find(opens_drawer).map(MoveAction::Tap).or(from_edge).filter(|_| scrim(live).is_none());
        let undo = if drawer.is_some() { Undo::CloseDrawer } else { Undo::Dismiss };
        action.map(|action| Move { description: "Opened the drawer".to_owned(), action, undo }).into_iter().collect()
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        scrim(&step.change.after.tree).filter(|_| scrim(step.recorded).is_none())?;
        if step.recorded[step.node].is_virtual && !step.is_missing {
            return None;
        }
        let has_no_drawer = || !step.live.open_nodes().any(|at| step.live[at].role == Role::Drawer);
        // Compose has no node for a drawer that is closed.
        step.skip_if_menu_unneeded(
            if is_navigation_button(step.recorded, step.node) || step.recorded[step.node].is_virtual {
                step.is_missing
            } else {
                has_no_drawer()
            },
        )
    }
}

/// Closes a drawer that is open here and was not in the recording.
pub(super) struct CloseDrawer;

impl Pattern for CloseDrawer {
    fn name(&self) -> &str {
        "drawer"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let was_open = context.hints.recorded.is_some_and(|(recorded, _)| scrim(recorded).is_some());
        let close =
            |at| Move { description: "Closed the drawer".to_owned(), action: MoveAction::TapAt(at), undo: Undo::Keep };
        scrim(context.live).filter(|_| !was_open).map(close).into_iter().collect()
    }

    /// A drawer that is as wide as the screen leaves no scrim to tap, and is swiped shut.
    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let (recorded, live) = (step.recorded, &**step.live);
        let was =
            shown(recorded, Role::Drawer).find(|&at| recorded[at].is_virtual && !recorded.holds(at, step.node))?;
        let is_closed = scrim(recorded).is_some() && scrim(&step.change.after.tree).is_none();
        let panel = shown(live, Role::Drawer).find(|&at| live[at].is_virtual && is_closed && scrim(live).is_none())?;
        // It closes towards the side that it came from, which a right-to-left language mirrors.
        let is_at_right = (recorded[was].bounds.left > 0) != (recorded[was].rtl != live[panel].rtl);
        let across = if is_at_right { [0.15, 0.9] } else { [0.85, 0.1] };
        let ends = across.map(|x| point_in(live[panel].bounds, (x, 0.5)));
        Some(StepOverride::Swipe(ends, "Swiped the drawer shut, since it fills this screen"))
    }
}

/// Returns a point on the scrim beside an open drawer, where a tap closes it, or `None` if no drawer is open.
pub fn scrim(tree: &Tree) -> Option<Point> {
    shown(tree, Role::Drawer).find_map(|drawer| {
        // In Compose the role is the open panel's own.
        if tree[drawer].is_virtual {
            let beside = [0.97, 0.03].map(|across| point_in(tree.touchable(), (across, 0.5)));
            return beside.into_iter().find(|&(x, y)| !tree[drawer].bounds.contains(x, y));
        }
        let mut parts = tree.children(drawer);
        let content = parts.next().filter(|&content| is_behind_drawer(tree, content))?;
        let panels: Vec<_> = parts.filter_map(|panel| tree[panel].visible).collect();
        let is_free = |&(x, y): &Point| !panels.iter().any(|panel| panel.contains(x, y));
        [0.95, 0.05].map(|across| point_in(tree[content].bounds, (across, 0.5))).into_iter().find(is_free)
    })
}
