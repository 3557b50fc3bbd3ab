//! Applies a pattern from a user's file, which says "to reach this, first tap that".

use retake_recording::{Identity, NodeRef, Selector, Tree, UserPattern};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo};

impl Pattern for UserPattern {
    fn name(&self) -> &str {
        &self.name
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let is_meant = match context.hints.recorded {
            Some((recorded, target)) => names(&self.to_reach, recorded, target),
            None => context.goal.selector().is_some_and(|wanted| self.to_reach.covers(wanted)),
        };
        let tap = |&at: &NodeRef| Move {
            description: format!("Tapped {}", Identity::of(context.live, at).name()),
            action: MoveAction::Tap(
                context.live.lineage(at).find(|&outer| context.live.takes_taps(outer)).unwrap_or(at),
            ),
            undo: self.undo.clone().map_or(Undo::Dismiss, |undo| Undo::TapOn(Box::new(undo))),
        };
        self.first.find_anywhere(context.live).first().filter(|_| is_meant).map(tap).into_iter().collect()
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let (next, its_screen) = step.next?;
        let is_meant = names(&self.first, step.recorded, step.node) && names(&self.to_reach, its_screen, next.node);
        (is_meant && step.is_missing && step.can_reach_next_target(step.live)).then_some(StepOverride::ALREADY_THERE)
    }
}

/// Returns whether the selector finds the node, a label inside it, or a container around it.
fn names(selector: &Selector, tree: &Tree, node: NodeRef) -> bool {
    selector.find_anywhere(tree).into_iter().any(|at| tree.holds(at, node) || tree.holds(node, at))
}
