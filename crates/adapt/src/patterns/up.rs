//! What shares a wide screen, or floats over it as a dialog or a sheet, is a screen of its own with Up on a narrow one.

use retake_recording::{Identity, NodeRef, Tree};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo, is_navigation_button, scrim};
use retake_align::Found;

pub(super) struct NavigateUp;

impl Pattern for NavigateUp {
    fn name(&self) -> &str {
        "up"
    }

    /// Leaving cannot be taken back, so it needs proof: the replay has seen the goal on the screen that it came from.
    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let has_goal = |tree: &Tree| matches!(scene.goal.find(tree), Found::One(_));
        let came_from = scene.clues.left_behind.last().filter(|_| !scene.clues.same_layout && !has_goal(scene.live));
        let up = scene.live.open_nodes().find(|&at| is_navigation_button(scene.live, at));
        let leave = Move { description: "Went up a level".to_owned(), act: Act::Leave(up), undo: Undo::Keep };
        came_from.filter(|tree| has_goal(tree)).map(|_| leave).into_iter().collect()
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        let is_up = is_navigation_button(step.recorded, step.node) && scrim(&step.change.after.tree).is_none();
        let is_cancel = cancels(step.recorded, step.node);
        if !step.is_missing || step.fit.same_room || !(is_up || is_cancel) {
            return None;
        }
        if step.is_already_there() {
            return Some(Relief::ALREADY_THERE);
        }
        let floats = |tree: &Tree| tree.open_windows().start > 0;
        (floats(step.live) != floats(step.recorded))
            .then_some(Relief::Back("Pressed Back, since this screen is left in that way"))
    }
}

/// Only Android's own word is trusted. A dialog's second button may mean anything.
fn cancels(tree: &Tree, at: NodeRef) -> bool {
    Identity::of(tree, at).labels.iter().any(|label| label.strings.iter().any(|name| name == "android:cancel"))
}
