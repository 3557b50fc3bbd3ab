//! Adapts to a screen with an Up button, whose content shares a wide screen or floats over it as a dialog or a sheet.

use retake_recording::{Identity, NodeRef, Tree};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo, is_navigation_button, scrim};
use retake_align::Found;

/// Leaves the live screen for the one before it, by Up or else by Back.
pub(super) struct NavigateUp;

impl Pattern for NavigateUp {
    fn name(&self) -> &str {
        "up"
    }

    /// Proposes leaving only if the replay has seen the goal on the screen that it came from, since it cannot be
    /// undone.
    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let has_goal = |tree: &Tree| matches!(context.goal.find(tree), Found::One(_));
        let came_from =
            context.hints.left_behind.last().filter(|_| !context.hints.same_layout && !has_goal(context.live));
        let up = context.live.open_nodes().find(|&at| is_navigation_button(context.live, at));
        let leave = Move { description: "Went up a level".to_owned(), action: MoveAction::Leave(up), undo: Undo::Keep };
        came_from.filter(|tree| has_goal(tree)).map(|_| leave).into_iter().collect()
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let is_up = is_navigation_button(step.recorded, step.node) && scrim(&step.change.after.tree).is_none();
        let is_cancel = cancels(step.recorded, step.node);
        if !step.is_missing || step.fit.same_room || !(is_up || is_cancel) {
            return None;
        }
        if step.is_already_there() {
            return Some(StepOverride::ALREADY_THERE);
        }
        let floats = |tree: &Tree| tree.open_windows().start > 0;
        (floats(step.live) != floats(step.recorded))
            .then_some(StepOverride::PressBack("Pressed Back, since this screen is left in that way"))
    }
}

/// Returns whether the node is a Cancel button. Only Android's own string counts, since a dialog's second button may
/// mean anything.
fn cancels(tree: &Tree, at: NodeRef) -> bool {
    Identity::of(tree, at).labels.iter().any(|label| label.strings.iter().any(|name| name == "android:cancel"))
}
