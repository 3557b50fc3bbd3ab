//! "To reach this, first tap that", from a user's file.

use retake_recording::{Identity, NodeRef, Selector, Tree, UserPattern};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo};

impl Pattern for UserPattern {
    fn name(&self) -> &str {
        &self.name
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let is_meant = match scene.clues.recorded {
            Some((recorded, target)) => names(&self.to_reach, recorded, target),
            None => scene.goal.selector().is_some_and(|wanted| self.to_reach.covers(wanted)),
        };
        let tap = |&at: &NodeRef| Move {
            description: format!("Tapped {}", Identity::of(scene.live, at).name()),
            act: Act::Tap(scene.live.lineage(at).find(|&outer| scene.live.takes_taps(outer)).unwrap_or(at)),
            undo: self.undo.clone().map_or(Undo::Dismiss, |undo| Undo::TapOn(Box::new(undo))),
        };
        self.first.find_anywhere(scene.live).first().filter(|_| is_meant).map(tap).into_iter().collect()
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        let (next, its_screen) = step.next?;
        let is_meant = names(&self.first, step.recorded, step.node) && names(&self.to_reach, its_screen, next.node);
        (is_meant && step.is_missing && step.offers_next(step.live)).then_some(Relief::ALREADY_THERE)
    }
}

/// It finds the node, a label inside it, or a container around it.
fn names(selector: &Selector, tree: &Tree, node: NodeRef) -> bool {
    selector.find_anywhere(tree).into_iter().any(|at| tree.holds(at, node) || tree.holds(node, at))
}
