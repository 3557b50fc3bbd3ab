//! Adapts to a toolbar's overflow menu, which holds on a narrow screen the actions that show on a wide one.

use retake_recording::{Node, NodeRef, Tree};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo};

/// The descriptions of an overflow button: Android's own, and those that apps give it in Compose, which has none.
const NAMES: [&str; 4] = ["More options", "More", "More actions", "Overflow menu"];

/// Opens the overflow menu.
pub(super) struct Overflow;

impl Pattern for Overflow {
    fn name(&self) -> &str {
        "overflow"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let buttons = context.live.open_nodes().rev().filter(|&at| is_overflow_button(context.live, at));
        let open = |at| Move {
            description: "Opened the overflow menu".to_owned(),
            action: MoveAction::Tap(at),
            undo: Undo::Dismiss,
        };
        buttons.map(open).collect()
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        is_overflow_button(step.recorded, step.node).then(|| step.skip_if_menu_unneeded(step.is_missing))?
    }
}

/// Returns whether the node opens an overflow menu, going by its class, its description or its string resource.
///
/// Minifying renames the class and translating changes the description, but the three never change together.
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
