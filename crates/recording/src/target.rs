//! What a step acted on, named by what survives another layout, language or build.

use serde::{Deserialize, Serialize};

use crate::geometry::{Insets, Rect};
use crate::screen::{NodeRef, Role};
use crate::text::{is_default, quote};
use crate::tree::{MAX_LABELS, Tree, entry_name};

/// The most characters that are kept of a label. Its start is enough to tell it from others.
const MAX_LABEL_CHARS: usize = 200;

/// The view that a step acted on, and where it was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub identity: Identity,
    /// The node, in the screen before the step.
    pub node: NodeRef,
    /// The node's bounds, from the top left of its window.
    pub bounds: Rect,
    /// Where its window was on the display.
    pub window: Rect,
    pub insets: Insets,
}

/// The properties by which a view is recognized on another screen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    pub class: String,
    pub role: Role,
    #[serde(skip_serializing_if = "is_default")]
    pub resource: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tag: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub menu_item: Option<String>,
    /// Whether it handles taps.
    #[serde(skip_serializing_if = "is_default")]
    pub interactive: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub editable: bool,
    /// The view's own label, and those inside it.
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Vec<Label>,
    /// The other labels of its row, or outside a list the labels beside it.
    #[serde(skip_serializing_if = "is_default")]
    pub context: Vec<Label>,
    /// The id of its nearest ancestor that has one.
    #[serde(skip_serializing_if = "is_default")]
    pub container: Option<String>,
    /// Whether it is a list's row, or lies in one.
    #[serde(skip_serializing_if = "is_default")]
    pub in_list: bool,
    /// The adapter position of that row.
    #[serde(skip_serializing_if = "is_default")]
    pub row: Option<u32>,
}

/// A text that names a view, with the resources by which it is found in another language.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Label {
    pub text: String,
    /// The string resources that have this value.
    #[serde(skip_serializing_if = "is_default")]
    pub strings: Vec<String>,
    /// The id of the node that shows it.
    #[serde(skip_serializing_if = "is_default")]
    pub resource: Option<String>,
}

impl Target {
    pub fn of(tree: &Tree, node: NodeRef) -> Self {
        let window = tree.windows[node.window].bounds;
        let bounds = shifted(tree[node].bounds, window.left.saturating_neg(), window.top.saturating_neg());
        Self { identity: Identity::of(tree, node), node, bounds, window, insets: tree.insets }
    }

    /// Where it was on the display.
    pub fn on_display(&self) -> Rect {
        shifted(self.bounds, self.window.left, self.window.top)
    }
}

fn shifted(rect: Rect, x: i32, y: i32) -> Rect {
    let Rect { left, top, right, bottom } = rect;
    [left.saturating_add(x), top.saturating_add(y), right.saturating_add(x), bottom.saturating_add(y)].into()
}

impl Identity {
    /// Changes each label that is none of the app's own strings, as redacting does.
    pub fn change_texts(&mut self, change: &dyn Fn(&str) -> String) {
        let labels = self.labels.iter_mut().chain(&mut self.context).filter(|label| label.strings.is_empty());
        labels.for_each(|label| label.text = change(&label.text));
    }

    pub fn of(tree: &Tree, at: NodeRef) -> Self {
        let node = &tree[at];
        let row = tree.row_of(at);
        let is_container = node.role.holds_content() || (row != Some(at) && tree.labelled(at).len() > MAX_LABELS);
        let named_by = tree.named_by(at).into_iter().filter(|&inner| inner == at || !is_container);
        Self {
            class: node.class.clone(),
            role: node.role,
            resource: node.resource.clone(),
            tag: node.tag.clone(),
            menu_item: tree.lineage(at).take(3).find_map(|at| tree[at].menu_item.clone()),
            interactive: tree.takes_taps(at),
            editable: node.editable,
            labels: named_by.filter_map(|at| Label::of(tree, at)).collect(),
            context: context(tree, at, row).into_iter().filter_map(|at| Label::of(tree, at)).collect(),
            container: tree.lineage(at).skip(1).find_map(|at| tree[at].resource.clone()),
            in_list: row.is_some(),
            row: row.and_then(|row| tree[row].row),
        }
    }

    /// What to call it in a sentence.
    pub fn name(&self) -> String {
        let id = self.menu_item.as_deref().or(self.tag.as_deref()).or(self.resource.as_deref());
        let own = match (self.labels.first(), id) {
            (Some(label), _) => quote(&label.text),
            (None, Some(id)) => format!("the {} {}", self.role.noun(), quote(entry_name(id))),
            (None, None) => format!("the {}", self.role.noun()),
        };
        match self.context.first().filter(|_| self.in_list) {
            Some(row) => format!("{own} in the row {}", quote(&row.text)),
            None => own,
        }
    }
}

fn context(tree: &Tree, at: NodeRef, row: Option<NodeRef>) -> Vec<NodeRef> {
    if let Some(row) = row {
        return tree.named_by(row).into_iter().filter(|&label| !tree.holds(at, label)).collect();
    }
    let own = tree.labelled(at).len();
    let Some(around) = tree.lineage(at).find(|&outer| tree.labelled(outer).len() > own) else { return Vec::new() };
    let beside = tree.label_before(at).filter(|&label| tree.holds(around, label));
    beside.or_else(|| tree.labelled(around).nth(own)).into_iter().collect()
}

impl Label {
    pub fn of(tree: &Tree, at: NodeRef) -> Option<Self> {
        let node = &tree[at];
        let text = node.label()?.trim().chars().take(MAX_LABEL_CHARS).collect();
        Some(Self { text, strings: node.strings.clone(), resource: node.resource.clone() })
    }
}
