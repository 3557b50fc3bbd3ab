//! What a screen says, in a form that can be compared with another layout of it.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use retake_recording::{Identity, NodeRef, Role, Tree, WindowKind};

use crate::wording::{plain, share_a_string};

/// Everything in the top activity and the windows above it that shows, or could be scrolled to.
pub(crate) struct Facts {
    pub tree: Rc<Tree>,
    pub labels: Vec<Fact>,
    /// Nodes with an id and no label, such as pictures. Their text is the id.
    pub parts: Vec<Fact>,
    /// The labels of toasts, which come and go by themselves and so are in no other field.
    pub toasts: Vec<Fact>,
    pub states: BTreeMap<(String, Property), State>,
    pub lists: Vec<NodeRef>,
    by_text: HashMap<String, Vec<usize>>,
    by_string: HashMap<String, Vec<usize>>,
    by_id: HashMap<String, usize>,
}

pub(crate) struct Fact {
    pub node: NodeRef,
    /// Made plain.
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    /// The list that drops it from the tree when it scrolls out of sight.
    pub list: Option<NodeRef>,
    pub row: Option<u32>,
    /// In a toolbar or a menu, where what fits depends on the width.
    pub in_bar: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    Checked,
    Selected,
    Enabled,
    Focused,
    Typed,
    /// Of a slider, from 0 to 1.
    Value,
    Rows,
    /// Of a row in its list.
    Position,
}

pub(crate) struct State {
    pub node: NodeRef,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Flag(bool),
    Text(String),
    Number(f32),
}

impl Facts {
    pub fn new(tree: Rc<Tree>) -> Self {
        let (labels, parts, states, lists, by_text, by_string, by_id) = Default::default();
        let toast = |node: NodeRef| Some(Fact { node, text: plain(tree[node].label()?), place: Place::default() });
        let toasts = tree.toast_nodes().filter_map(toast).collect();
        let mut facts =
            Self { tree: Rc::clone(&tree), labels, parts, toasts, states, lists, by_text, by_string, by_id };
        let first = tree.windows.iter().rposition(|window| window.kind == WindowKind::Activity).unwrap_or(0);
        let mut owners = HashMap::new();
        for (window, contents) in tree.windows.iter().enumerate().skip(first).filter(|(_, window)| !window.is_toast()) {
            // For each node: its place, and whether its children can be scrolled to.
            let mut seen: Vec<(Place, bool)> = Vec::with_capacity(contents.nodes.len());
            for (index, node) in contents.nodes.iter().enumerate() {
                let at = NodeRef { window, node: index };
                let outer = (Place::default(), false);
                let (mut place, in_scroller) = node.parent.map_or(outer, |parent| seen[parent]);
                let is_lazy = |parent: &NodeRef| tree.is_row(at) || (node.is_virtual && tree[*parent].role.scrolls());
                if let Some(list) = tree.parent(at).filter(is_lazy) {
                    (place.list, place.row) = (Some(list), node.row);
                }
                place.in_bar |= node.role == Role::Toolbar || node.menu_item.is_some();
                let is_shown = tree.shown(at).is_some();
                let counts = is_shown || (in_scroller && node.visible.is_none());
                let scrolls =
                    node.role.scrolls() || node.role == Role::Tabs || (in_scroller && node.role != Role::Pager);
                seen.push((place, counts && scrolls));
                if counts {
                    facts.add(at, place, &mut owners);
                }
            }
        }
        facts
    }

    fn add(&mut self, at: NodeRef, place: Place, owners: &mut HashMap<String, usize>) {
        let tree = Rc::clone(&self.tree);
        let node = &tree[at];
        if let Some(label) = node.label() {
            let text = plain(label);
            self.by_text.entry(text.clone()).or_default().push(self.labels.len());
            for name in &node.strings {
                self.by_string.entry(name.clone()).or_default().push(self.labels.len());
            }
            *self.by_id.entry(node.id().unwrap_or_default().to_owned()).or_default() += 1;
            self.labels.push(Fact { node: at, text, place });
        } else if let Some(id) =
            node.id().or(node.tag.as_deref()).filter(|_| tree.is_leaf(at) && node.role != Role::Group)
        {
            self.parts.push(Fact { node: at, text: id.to_owned(), place });
        }
        if node.role.scrolls() {
            self.lists.push(at);
        }

        let takes_taps = tree.takes_taps(at);
        let slider = node.range.filter(|range| node.role == Role::Slider && range.max > range.min);
        let values = [
            (Property::Checked, node.checked.map(Value::Flag)),
            (Property::Selected, takes_taps.then_some(Value::Flag(node.selected))),
            (Property::Enabled, takes_taps.then_some(Value::Flag(!node.disabled))),
            (Property::Focused, node.editable.then_some(Value::Flag(node.focused))),
            (Property::Typed, node.editable.then(|| Value::Text(node.text.clone().unwrap_or_default()))),
            (Property::Value, slider.map(|range| Value::Number((range.value - range.min) / (range.max - range.min)))),
            (Property::Rows, node.rows.map(|rows| Value::Number(rows as f32))),
            (Property::Position, node.row.map(|row| Value::Number(row as f32))),
        ];
        if values.iter().any(|(_, value)| value.is_some()) {
            let name = owner(&tree, at);
            let earlier = owners.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            // Rows that share a name cannot be followed as they scroll, so they go by position.
            let key = format!("{name}#{}", place.row.filter(|_| *earlier > 0).map_or(*earlier, |row| row as usize));
            let states = values.into_iter().filter_map(|(property, value)| Some((property, value?)));
            self.states.extend(states.map(|(property, value)| ((key.clone(), property), State { node: at, value })));
        }
    }

    pub fn strings(&self, fact: &Fact) -> &[String] {
        &self.tree[fact.node].strings
    }

    pub fn id(&self, fact: &Fact) -> &str {
        self.tree[fact.node].id().unwrap_or_default()
    }

    /// The text as the app shows it.
    pub fn shown(&self, fact: &Fact) -> &str {
        self.tree[fact.node].label().unwrap_or(self.id(fact))
    }

    /// How many labels here say what `fact` of `other` says.
    pub fn count(&self, other: &Self, fact: &Fact) -> usize {
        let by_string = other.strings(fact).iter().filter_map(|name| self.by_string.get(name));
        by_string.chain(self.by_text.get(&fact.text)).map(Vec::len).max().unwrap_or(0)
    }

    /// Whether `own` says what `fact` of `other` says.
    pub fn agrees(&self, own: &Fact, other: &Self, fact: &Fact) -> bool {
        own.text == fact.text || share_a_string(self.strings(own), other.strings(fact))
    }

    pub fn says(&self, plain_text: &str) -> bool {
        self.by_text.contains_key(plain_text)
    }

    pub fn labels_with_id(&self, id: &str) -> usize {
        self.by_id.get(id).copied().unwrap_or(0)
    }

    pub fn is_open(&self, fact: &Fact) -> bool {
        self.tree.open_windows().contains(&fact.node.window)
    }

    /// Whether a list here may hold `fact` of `other` in a row that is scrolled out of sight.
    pub fn may_have_scrolled_away(&self, other: &Self, fact: &Fact) -> bool {
        let Some(list) = fact.place.list else { return false };
        let hides_it = |&list: &NodeRef| {
            let is_beyond = |row: u32| self.tree[list].rows.is_some_and(|rows| row >= rows);
            let shows = |row: u32| self.tree.children(list).any(|child| self.tree[child].row == Some(row));
            !self.tree[list].scrolls.is_empty() && !fact.place.row.is_some_and(|row| is_beyond(row) || shows(row))
        };
        match self.list_like(other, list) {
            Some(list) => hides_it(&list),
            None => self.lists.iter().filter(|&&list| self.tree[list].role != Role::Scroller).any(hides_it),
        }
    }

    /// The list here that has the id of `list` of `other`.
    pub fn list_like(&self, other: &Self, list: NodeRef) -> Option<NodeRef> {
        let wanted = &other.tree[list];
        let is_like = |&&at: &&NodeRef| self.tree[at].resource == wanted.resource && self.tree[at].role == wanted.role;
        self.lists.iter().filter(is_like).min_by_key(|&&at| self.tree[at].rows != wanted.rows).copied()
    }

    pub fn name(&self, state: &State) -> String {
        Identity::of(&self.tree, state.node).name()
    }
}

/// A name for a node that stays when its state changes, and as far as can be in another language.
fn owner(tree: &Tree, at: NodeRef) -> String {
    let node = &tree[at];
    let id = node.id().or(node.tag.as_deref());
    let named_by = tree.row_of(at).or((id.is_none() && !node.role.holds_content()).then_some(at));
    let label = named_by.and_then(|outer| tree.named_by(outer).first().copied()).map(|at| &tree[at]);
    let words = label.and_then(|label| label.strings.first().cloned().or(label.label().map(plain)));
    // Tabs that have only icons keep their places, whichever of them are covered.
    let place = || {
        let strip = tree.parent(at).filter(|_| tree.lineage(at).take(3).any(|outer| tree[outer].role == Role::Tabs))?;
        Some(format!("tab {}", tree.children(strip).position(|tab| tab == at)?))
    };
    format!("{}/{}", id.unwrap_or(node.role.noun()), words.or_else(place).unwrap_or_default())
}
