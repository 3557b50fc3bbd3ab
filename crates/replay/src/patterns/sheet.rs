//! What is a dialog or a whole screen on one device is a sheet on another, of which only the top shows at first.

use retake_recording::{NodeRef, Tree};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo};
use crate::aim::point_in;
use crate::reveal::Found;

pub(super) struct RaiseSheet;

impl Pattern for RaiseSheet {
    fn name(&self) -> &str {
        "sheet"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let (live, Found::One(goal)) = (scene.live, scene.goal.find(scene.live)) else { return Vec::new() };
        let sheet = hanging_sheet(live, goal);
        let raise = |top| {
            let (x, y) = point_in(top, (0.5, 0.3));
            let act = Act::Swipe((x, y), (x, live.touchable().top as f32));
            // Pulling it down again could close it, and a raised sheet hides nothing of itself.
            Move { description: "Pulled the sheet up".to_owned(), act, undo: Undo::Keep }
        };
        sheet.and_then(|sheet| live.shown(sheet)?.intersection(live.touchable())).map(raise).into_iter().collect()
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        let sheet = hanging_sheet(step.recorded, step.node).filter(|_| step.is_drag)?;
        let was_raised = step.change.after.tree.node(sheet)?.bounds.top < step.recorded[sheet].bounds.top;
        let hangs_here = step.live.open_nodes().any(|at| hangs_over(step.live, at));
        (was_raised && !hangs_here && step.offers_next(step.live)).then_some(Relief::ALREADY_THERE)
    }
}

fn hanging_sheet(tree: &Tree, around: NodeRef) -> Option<NodeRef> {
    tree.lineage(around).filter(|&at| hangs_over(tree, at)).last()
}

/// It reaches below the display, and nothing scrolls it.
fn hangs_over(tree: &Tree, at: NodeRef) -> bool {
    let is_scrolled = || tree.lineage(at).skip(1).any(|outer| tree[outer].role.scrolls());
    tree[at].bounds.bottom > tree.height && tree[at].bounds.top > 0 && !tree.is_leaf(at) && !is_scrolled()
}
