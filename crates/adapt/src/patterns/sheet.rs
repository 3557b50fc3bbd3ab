//! What is a dialog or a whole screen on one device is a sheet on another, of which only the top shows at first.

use retake_recording::{NodeRef, Role, Tree};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo, shown};
use crate::aim::point_in;
use retake_align::Found;

/// In density-independent pixels: how far from the display's middle Compose may rest a sheet that is half up.
const HALF_WAY_MARGIN: f32 = 48.0;

pub(super) struct RaiseSheet;

impl Pattern for RaiseSheet {
    fn name(&self) -> &str {
        "sheet"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let live = scene.live;
        let sheet = match scene.goal.find(live) {
            Found::One(goal) => hanging_sheet(live, goal),
            // Compose has no node for what hangs below the display.
            _ => shown(live, Role::Sheet).find(|&sheet| hangs_over(live, sheet)),
        };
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
    // Compose cuts a node off at the edge, so a sheet that is only half up looks like one whose content reaches that far.
    let is_cut = tree[at].role == Role::Sheet && tree[at].bounds.top > tree.height / 3 && {
        tree.subtree(at).any(|inner| tree.is_leaf(inner) && tree[inner].bounds.bottom >= tree.touchable().bottom)
            || tree[at].bounds.top.abs_diff(tree.height / 2) < (HALF_WAY_MARGIN * tree.density()) as u32
    };
    (tree[at].bounds.bottom > tree.height || is_cut) && tree[at].bounds.top > 0 && !tree.is_leaf(at) && !is_scrolled()
}
