//! What a screen has to say: its labels, its views and their states, each with its place.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use retake_recording::{NodeRef, Role, Tree, WindowKind};

use crate::wording::plain;

/// The nodes of the top activity and of the windows above it, but for toasts.
pub struct Content {
    pub tree: Arc<Tree>,
    /// The nodes that show or could be scrolled to, and that have a label.
    pub labels: Vec<NodeRef>,
    /// Those that have none, but are known by an id or take taps.
    pub views: Vec<NodeRef>,
    layers: Range<usize>,
    places: Vec<Vec<Place>>,
}

#[derive(Clone, Default)]
struct Place {
    /// It shows, or could be scrolled to.
    counts: bool,
    /// So can its children be.
    scrolls: bool,
    in_bar: bool,
    /// The nearest of its ancestors that drops children from the tree when they are out of sight.
    list: Option<NodeRef>,
    /// Its label, made plain.
    text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Checked,
    Selected,
    Enabled,
    Focused,
    Typed,
    Slider,
    Rows,
}

#[derive(Debug, Clone, PartialEq)]
pub enum State {
    Flag(Property, bool),
    Typed(String),
    /// From 0 to 1.
    Slider(f32),
    Rows(u32),
}

impl Content {
    pub fn new(tree: Arc<Tree>) -> Self {
        let first = tree.windows.iter().rposition(|window| window.kind == WindowKind::Activity).unwrap_or(0);
        let (mut labels, mut views, mut places) = (Vec::new(), Vec::new(), vec![Vec::new(); tree.windows.len()]);
        for (window, contents) in tree.windows.iter().enumerate().skip(first).filter(|(_, window)| !window.is_toast()) {
            let places: &mut Vec<Place> = &mut places[window];
            for (index, node) in contents.nodes.iter().enumerate() {
                let (at, outer) = (NodeRef { window, node: index }, node.parent.map(|parent| &places[parent]));
                let in_scroller = outer.is_some_and(|outer| outer.scrolls);
                let counts = tree.shown(at).is_some() || (in_scroller && node.visible.is_none());
                let is_lazy = |&parent: &NodeRef| {
                    let role = tree[parent].role;
                    tree.is_row(at) || role == Role::Pager || (node.is_virtual && !tree[parent].scrolls.is_empty())
                };
                let is_bar = matches!(node.role, Role::Toolbar | Role::Tabs) || node.menu_item.is_some();
                let scrolls =
                    node.role.scrolls() || node.role == Role::Tabs || (in_scroller && node.role != Role::Pager);
                let place = Place {
                    counts,
                    scrolls: counts && scrolls,
                    in_bar: is_bar || outer.is_some_and(|outer| outer.in_bar),
                    list: tree.parent(at).filter(is_lazy).or(outer.and_then(|outer| outer.list)),
                    text: node.label().map(plain),
                };
                let is_known = node.id().or(node.tag.as_deref()).is_some() || node.editable || node.clickable;
                // Recordings from before links were nodes must not seem to lack them.
                let is_view = is_known && tree.is_leaf(at) && !matches!(node.role, Role::Group | Role::Link);
                match &place.text {
                    Some(_) if counts => labels.push(at),
                    // An empty list is as good as none, but a page has no nodes whatever it shows.
                    None if counts && is_view && (node.role == Role::Web || !node.role.holds_content()) => {
                        views.push(at)
                    }
                    _ => {}
                }
                places.push(place);
            }
        }
        Self { layers: first..tree.windows.len(), tree, labels, views, places }
    }

    /// The indices of its windows, from the bottom to the top.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.layers.clone().filter(|&window| !self.places[window].is_empty())
    }

    /// All its nodes, whether they show or not.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = NodeRef> {
        self.layers().flat_map(|window| self.tree.subtree(NodeRef { window, node: 0 }))
    }

    /// Whether the node shows, or could be scrolled to.
    pub fn counts(&self, at: NodeRef) -> bool {
        self.place(at).is_some_and(|place| place.counts)
    }

    /// Whether it lies in a toolbar, a row of tabs or a menu, where what fits depends on the width.
    pub fn is_in_bar(&self, at: NodeRef) -> bool {
        self.place(at).is_some_and(|place| place.in_bar)
    }

    /// The list or pager that drops it from the tree when it is out of sight.
    pub fn list_of(&self, at: NodeRef) -> Option<NodeRef> {
        self.place(at)?.list
    }

    /// Its label, made plain.
    pub fn text(&self, at: NodeRef) -> Option<&str> {
        self.place(at)?.text.as_deref()
    }

    /// Whether no modal window lies over it.
    pub fn is_open(&self, at: NodeRef) -> bool {
        self.tree.open_windows().contains(&at.window)
    }

    pub fn states(&self, at: NodeRef) -> impl Iterator<Item = State> + use<> {
        let (node, takes_taps) = (&self.tree[at], self.tree.takes_taps(at) || self.tree[at].role == Role::Tab);
        let slider = node.range.filter(|range| node.role == Role::Slider && range.max > range.min);
        let states = [
            node.checked.map(|checked| State::Flag(Property::Checked, checked)),
            takes_taps.then_some(State::Flag(Property::Selected, node.selected)),
            takes_taps.then_some(State::Flag(Property::Enabled, !node.disabled)),
            node.editable.then_some(State::Flag(Property::Focused, node.focused)),
            node.editable.then(|| State::Typed(node.text.clone().unwrap_or_default())),
            slider.map(|range| State::Slider((range.value - range.min) / (range.max - range.min))),
            node.rows.map(State::Rows),
        ];
        states.into_iter().flatten()
    }

    /// The state of the node that is about the same property as `like`.
    pub fn state_like(&self, at: NodeRef, like: &State) -> Option<State> {
        self.states(at).find(|state| state.property() == like.property())
    }

    fn place(&self, at: NodeRef) -> Option<&Place> {
        self.places.get(at.window)?.get(at.node)
    }
}

impl Deref for Content {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.tree
    }
}

impl State {
    pub fn property(&self) -> Property {
        match self {
            Self::Flag(property, _) => *property,
            Self::Typed(_) => Property::Typed,
            Self::Slider(_) => Property::Slider,
            Self::Rows(_) => Property::Rows,
        }
    }

    /// Whether most views that have its property are so, which makes it not worth a line of its own.
    pub fn is_usual(&self) -> bool {
        match self {
            Self::Flag(property, is) => *is == (*property == Property::Enabled) && *property != Property::Checked,
            state => *state == Self::Typed(String::new()),
        }
    }
}

/// The state as it follows a view's name: `is not checked`. Typed text is whole, so that it can be compared.
impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Typed(text) => write!(out, "holds \"{text}\""),
            Self::Rows(rows) => write!(out, "has {rows} rows"),
            Self::Slider(part) => write!(out, "is at {:.0}%", part * 100.0),
            Self::Flag(property, is) => {
                write!(out, "is {}{}", if *is { "" } else { "not " }, format!("{property:?}").to_lowercase())
            }
        }
    }
}
