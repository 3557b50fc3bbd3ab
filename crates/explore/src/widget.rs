//! What can be acted on, named so that it is found again in another run.

use std::collections::HashMap;
use std::fmt;

use retake_recording::{NodeRef, Role, Tree, WindowKind, quote};

const MAX_LABEL_CHARS: usize = 60;
/// The least side of a view that draws itself and takes touches, in density-independent pixels. A smaller one is taken
/// for an ornament.
const LEAST_CANVAS: f32 = 96.0;

/// A view that can be acted on, described by what stays the same from one run to another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Widget {
    pub id: Option<String>,
    pub class: String,
    pub role: Role,
    pub label: String,
    /// Whether it is a row of a list, or lies in one.
    pub in_list: bool,
    /// Its index among the widgets on the screen that are alike in all the above.
    pub nth: usize,
}

impl Widget {
    /// Gives the widgets of the open windows.
    pub fn all(tree: &Tree) -> Vec<(NodeRef, Self)> {
        let mut counts = HashMap::new();
        let numbered = |at| {
            let widget = Self::of(tree, at);
            let nth = *counts.entry(widget.clone()).and_modify(|count| *count += 1).or_insert(0);
            (at, Self { nth, ..widget })
        };
        tree.open_nodes().filter(|&at| is_widget(tree, at)).map(numbered).collect()
    }

    fn of(tree: &Tree, at: NodeRef) -> Self {
        let node = &tree[at];
        let is_container = node.role.holds_content() || node.role == Role::Drawer || is_picker(&node.class);
        let named_by =
            if is_container { None } else { tree.named_by(at).first().and_then(|&inner| tree[inner].label()) };
        Self {
            id: node.menu_item.as_ref().or(node.resource.as_ref()).or(node.tag.as_ref()).cloned(),
            class: node.class.clone(),
            role: node.role,
            label: named_by.unwrap_or_default().chars().take(MAX_LABEL_CHARS).collect(),
            in_list: tree.row_of(at).is_some(),
            nth: 0,
        }
    }

    /// Finds it on a screen. Its words may have changed with the steps that were left out, if nothing else could be
    /// meant.
    pub fn find(&self, tree: &Tree) -> Option<NodeRef> {
        let mut kin = Self::all(tree);
        kin.retain(|(_, other)| (&other.id, &other.class, other.in_list) == (&self.id, &self.class, self.in_list));
        let same = |is_same: &dyn Fn(&Self) -> bool| kin.iter().filter(|one| is_same(&one.1)).take(self.nth + 1).last();
        let only = kin.first().filter(|_| kin.len() == 1 && (self.id.is_some() || self.role == Role::Dropdown));
        same(&|other| other.label == self.label)
            .or_else(|| same(&|other| other.words() == self.words()))
            .or(only)
            .map(|one| one.0)
    }

    /// Its label without digits, which often count something.
    pub fn words(&self) -> String {
        without_digits(&self.label)
    }

    pub fn is_picker(&self) -> bool {
        is_picker(&self.class)
    }
}

fn is_picker(class: &str) -> bool {
    class.ends_with("NumberPicker")
}

pub(crate) fn without_digits(text: &str) -> String {
    text.chars().filter(|c| !c.is_numeric()).collect()
}

fn is_widget(tree: &Tree, at: NodeRef) -> bool {
    let node = &tree[at];
    let is_large = node.bounds.width().min(node.bounds.height()) as f32 >= LEAST_CANVAS * tree.density();
    let is_canvas = matches!(node.role, Role::View | Role::Surface) && tree.is_leaf(at) && is_large && !node.is_virtual;
    let is_part =
        tree.parent(at).is_some_and(|parent| tree[parent].role == Role::Dropdown || is_picker(&tree[parent].class));
    let responds = tree.takes_taps(at)
        || !node.scrolls.is_empty()
        || matches!(node.role, Role::Drawer | Role::Dropdown | Role::List)
        || is_picker(&node.class)
        || is_canvas;
    let is_live = !node.disabled && !node.bounds.is_empty() && tree.windows[at.window].kind != WindowKind::Toast;
    responds && is_live && !is_part && retake_record::is_reachable(tree, at)
}

impl fmt::Display for Widget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.id, self.label.is_empty()) {
            (_, false) => out.write_str(&quote(&self.label)),
            (Some(id), true) => write!(out, "the {} {}", self.role.noun(), quote(id.rsplit('/').next().unwrap_or(id))),
            (None, true) => write!(out, "the {}", self.role.noun()),
        }?;
        if self.nth > 0 { write!(out, " ({})", self.nth + 1) } else { Ok(()) }
    }
}
