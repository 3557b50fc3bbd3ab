//! What is a toolbar's action on a wide screen lies in its overflow menu on a narrow one.

use retake_recording::{Node, NodeRef, Tree};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo};

/// What Android calls the button, and what apps in Compose do, since that gives it no name.
const NAMES: [&str; 4] = ["More options", "More", "More actions", "Overflow menu"];

pub(super) struct Overflow;

impl Pattern for Overflow {
    fn name(&self) -> &str {
        "overflow"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let buttons = scene.live.open_nodes().rev().filter(|&at| is_overflow_button(scene.live, at));
        let open =
            |at| Move { description: "Opened the overflow menu".to_owned(), act: Act::Tap(at), undo: Undo::Dismiss };
        buttons.map(open).collect()
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        is_overflow_button(step.recorded, step.node).then(|| step.as_menu_opener(step.is_missing))?
    }
}

/// Minifying renames its class and translating changes its words, but never both and its string resource too.
fn is_overflow_button(tree: &Tree, at: NodeRef) -> bool {
    let node = &tree[at];
    let is_named_so = |node: &Node| {
        node.strings.iter().any(|name| name.ends_with("action_menu_overflow_description"))
            || node
                .description
                .as_deref()
                .is_some_and(|name| NAMES.iter().any(|known| known.eq_ignore_ascii_case(name)))
    };
    // In Compose the description is the icon's, which lies in the button.
    let has_its_icon = node.is_virtual && tree.children(at).any(|icon| is_named_so(&tree[icon]));
    (node.class.ends_with("OverflowMenuButton") || is_named_so(node) || has_its_icon)
        && node.clickable
        && tree.row_of(at).is_none()
}
