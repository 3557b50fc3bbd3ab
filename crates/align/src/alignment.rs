//! Pairs the nodes of two screens one to one, as tree differencing does: anchors first, then the containers around them,
//! then what is left between them. Its cost is linear in the nodes.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use retake_recording::screen::Side;
use retake_recording::{Node, NodeRef, Role};

use crate::Content;
use crate::wording::{Wording, digits};

/// How many extra ancestors another layout may put between a container and its content.
const MAX_WRAPPERS: usize = 3;
/// How many of the next nodes are searched for a partner. The limit keeps a long row of unlike siblings cheap.
const LOOK_AHEAD: usize = 32;

/// A one-to-one pairing of the nodes of two screens. A node's partner is the node that stands for it on the other.
pub struct Alignment<'a> {
    pub recorded: &'a Content,
    pub live: &'a Content,
    /// Each node's partner, by side (0 for the recorded screen, 1 for the live one), window and node.
    partners: [Vec<Vec<Option<NodeRef>>>; 2],
    /// For each label, a number that all labels share that say the same. It is indexed as `partners` is.
    meanings: [Vec<Vec<Option<usize>>>; 2],
}

impl<'a> Alignment<'a> {
    /// Aligns two screens. If they have the same structure, their nodes are simply paired in order.
    pub fn new(recorded: &'a Content, live: &'a Content) -> Self {
        let mut this = Self { recorded, live, partners: tables(recorded, live), meanings: tables(recorded, live) };
        this.learn_meanings();
        if this.has_one_shape() {
            recorded.all().zip(live.all()).for_each(|(was, is)| this.pair(was, is));
            return this;
        }
        this.pair_anchors();
        this.pair_containers();
        this.pair_siblings(false);
        this.pair_by(true, |this, side, at| this.meaning(side, at).filter(|_| this.side(side).is_present(at)));
        this.pair_siblings(true);
        this
    }

    /// Returns the live node that stands for a recorded one.
    pub fn partner(&self, recorded: NodeRef) -> Option<NodeRef> {
        self.partner_on(0, recorded)
    }

    /// Returns the recorded node that a live one stands for.
    pub fn origin(&self, live: NodeRef) -> Option<NodeRef> {
        self.partner_on(1, live)
    }

    /// Returns whether a recorded label and a live one have the same words, or the same resources and arguments.
    pub fn says_the_same(&self, recorded: NodeRef, live: NodeRef) -> bool {
        self.meaning(0, recorded) == self.meaning(1, live)
    }

    /// Returns whether every node of the open windows is where it was and says what it did.
    pub fn is_identical(&self) -> bool {
        let place = |content: &Content| (content.width, content.height, content.keyboard, content.open_windows().len());
        let is_alike = |(was, is): (NodeRef, NodeRef)| {
            let look =
                |node: &'a Node| (node.bounds, node.visible, &node.class, &node.resource, node.disabled, node.rtl);
            look(&self.recorded.tree[was]) == look(&self.live.tree[is]) && self.says_the_same(was, is)
        };
        let nodes = |content: &'a Content| content.open_nodes().filter(|&at| content[at].role != Role::Link);
        place(self.recorded) == place(self.live)
            && nodes(self.recorded).count() == nodes(self.live).count()
            && nodes(self.recorded).zip(nodes(self.live)).all(is_alike)
    }

    pub(crate) fn side(&self, side: usize) -> &'a Content {
        [self.recorded, self.live][side]
    }

    pub(crate) fn partner_on(&self, side: usize, at: NodeRef) -> Option<NodeRef> {
        *self.partners[side].get(at.window)?.get(at.node)?
    }

    fn meaning(&self, side: usize, at: NodeRef) -> Option<usize> {
        *self.meanings[side].get(at.window)?.get(at.node)?
    }

    fn pair(&mut self, recorded: NodeRef, live: NodeRef) {
        self.partners[0][recorded.window][recorded.node] = Some(live);
        self.partners[1][live.window][live.node] = Some(recorded);
    }

    /// Fills `meanings`: labels get the same number if they share a string resource, a text, or a template with its
    /// arguments.
    fn learn_meanings(&mut self) {
        #[derive(PartialEq, Eq, Hash)]
        enum Key<'k> {
            Text(&'k str),
            String(&'k str),
            Template(&'k str, String),
        }
        let mut known = HashMap::new();
        for side in 0..2 {
            let content = self.side(side);
            for (at, text) in content.all().filter_map(|at| Some((at, content.text(at)?))) {
                let node = &content.tree[at];
                let arguments = (!node.templates.is_empty()).then(|| {
                    let arguments = Wording::of(node).arguments();
                    arguments
                        .chars()
                        .filter(|c| c.is_alphabetic())
                        .chain(digits(&arguments).chars())
                        .collect::<String>()
                });
                let names = node.templates.keys().filter(|name| !name.starts_with("android:"));
                let templates = names.map(|name| Key::Template(name, arguments.clone().unwrap_or_default()));
                let strings = node.strings.iter().map(|name| Key::String(name));
                // A word of one language may be another word of the next.
                let keys: Vec<_> = strings.chain([Key::Text(text)]).chain(templates).collect();
                let meaning = keys.iter().find_map(|key| known.get(key).copied()).unwrap_or(known.len());
                keys.into_iter().for_each(|key| _ = known.entry(key).or_insert(meaning));
                self.meanings[side][at.window][at.node] = Some(meaning);
            }
        }
    }

    /// Returns whether both screens have the same structure, node for node.
    ///
    /// A list that is scrolled by whole rows keeps its structure, so one whose rows have no numbers must keep its
    /// labels too.
    fn has_one_shape(&self) -> bool {
        let (recorded, live) = (self.recorded, self.live);
        let is_alike = |(was, is): (NodeRef, NodeRef)| {
            let shape = |node: &'a Node| (node.parent, &node.class, &node.resource, &node.tag, node.row, node.rows);
            let may_have_moved = || recorded.list_of(was).is_some_and(|list| !recorded[list].scrolls.is_empty());
            shape(&recorded.tree[was]) == shape(&live.tree[is])
                && (self.says_the_same(was, is) || !(recorded[was].is_virtual && may_have_moved()))
        };
        recorded.all().count() == live.all().count() && recorded.all().zip(live.all()).all(is_alike)
    }

    /// Pairs the anchors: the nodes that a label or an id identifies. Each pass takes a looser key than the one before.
    fn pair_anchors(&mut self) {
        let id = |this: &Self, side, at| {
            let node: &'a Node = &this.side(side).tree[at];
            node.id().or(node.tag.as_deref())
        };
        let row = |this: &Self, side, at| {
            let content = this.side(side);
            content.row_of(at).and_then(|row| this.meaning(side, content.labelled(row).next()?))
        };
        let layer = |this: &Self, side, at| (this.side(side).is_open(at), this.side(side).is_present(at));
        let said = |this: &Self, side, at| Some((this.meaning(side, at)?, layer(this, side, at)));
        self.pair_by(false, |this, side, at| Some((said(this, side, at)?, id(this, side, at), row(this, side, at))));
        self.pair_by(false, |this, side, at| Some((said(this, side, at)?, row(this, side, at)?)));
        let is_fixed = |this: &Self, side, at| this.side(side).row_of(at).is_none();
        self.pair_by(false, |this, side, at| said(this, side, at).filter(|_| is_fixed(this, side, at)));
        self.pair_by(false, |this, side, at| {
            let node: &'a Node = &this.side(side).tree[at];
            let name = node.menu_item.as_deref().or(id(this, side, at)).filter(|_| is_fixed(this, side, at))?;
            Some((name, node.role, this.side(side).is_open(at)))
        });
    }

    /// Pairs the unpaired nodes that have equal keys, in their order. Unless `any_number`, both screens must have
    /// equally many of them.
    fn pair_by<K: Hash + Eq>(&mut self, any_number: bool, key: impl Fn(&Self, usize, NodeRef) -> Option<K>) {
        let mut groups = HashMap::<K, [Vec<NodeRef>; 2]>::new();
        for side in 0..2 {
            for at in self.side(side).all().filter(|&at| self.partner_on(side, at).is_none()) {
                key(self, side, at).into_iter().for_each(|key| groups.entry(key).or_default()[side].push(at));
            }
        }
        for [recorded, live] in groups.into_values() {
            // Two lists may show as many like labels, but in other rows.
            let is_sure = recorded.len() == 1 || recorded.iter().all(|&at| self.recorded.list_of(at).is_none());
            if any_number || (recorded.len() == live.len() && is_sure) {
                recorded.into_iter().zip(live).for_each(|(was, is)| self.pair(was, is));
            }
        }
    }

    /// Pairs each container with the one that holds the partners of most of its children, from the leaves up.
    fn pair_containers(&mut self) {
        let (recorded, live) = (self.recorded, self.live);
        for at in recorded.all().rev() {
            if self.partner(at).is_some() || recorded.is_leaf(at) {
                continue;
            }
            let mut votes = BTreeMap::<NodeRef, usize>::new();
            for inner in recorded.children(at).filter_map(|child| self.partner_within(child)) {
                let around = live.lineage(inner).skip(1).take(MAX_WRAPPERS + 1);
                let mut free = around.filter(|&other| self.origin(other).is_none());
                let found = free.find(|&other| is_one_kind(&recorded[at], &live[other]));
                found.into_iter().for_each(|other| *votes.entry(other).or_default() += 1);
            }
            votes.into_iter().max_by_key(|&(_, count)| count).into_iter().for_each(|(other, _)| self.pair(at, other));
        }
        for (was, is) in recorded.layers().rev().zip(live.layers().rev()) {
            let [ours, theirs] = [was, is].map(|window| NodeRef { window, node: 0 });
            let is_free = self.partner(ours).is_none() && self.origin(theirs).is_none();
            if is_free && recorded.tree.windows[was].kind == live.tree.windows[is].kind {
                self.pair(ours, theirs);
            }
        }
    }

    /// Returns the partner of the node, or of the first near descendant that has one.
    fn partner_within(&self, at: NodeRef) -> Option<NodeRef> {
        self.recorded.subtree(at).take(LOOK_AHEAD).find_map(|inner| self.partner(inner))
    }

    /// Pairs the children that lie between the same anchors, from the roots down.
    ///
    /// Those whose labels differ are paired only if `may_differ`, which is set once no label is left that says the
    /// same.
    fn pair_siblings(&mut self, may_differ: bool) {
        let (recorded, live) = (self.recorded, self.live);
        for parent in recorded.all().filter(|&at| !recorded.is_leaf(at)) {
            let Some(other) = self.partner(parent) else { continue };
            let (ours, theirs) = (Vec::from_iter(recorded.children(parent)), Vec::from_iter(live.children(other)));
            let mut ends = vec![];
            for (index, &child) in ours.iter().enumerate() {
                let place = self.partner(child).and_then(|partner| theirs.binary_search(&partner).ok());
                let is_onward = |place: &usize| ends.last().is_none_or(|&(_, last)| last < *place);
                ends.extend(place.filter(is_onward).map(|place| (index, place)));
            }
            let mut start = (0, 0);
            for end in ends.into_iter().chain([(ours.len(), theirs.len())]) {
                let gap = [&ours[start.0..end.0], &theirs[start.1..end.1]];
                let edges = [start == (0, 0), end == (ours.len(), theirs.len())];
                if ours.first().is_some_and(|&child| recorded.list_of(child) == Some(parent)) {
                    self.pair_rows([parent, other], gap, edges, may_differ);
                } else {
                    self.pair_in_order(gap, may_differ);
                }
                start = (end.0 + 1, end.1 + 1);
            }
        }
    }

    fn pair_in_order(&mut self, [ours, mut theirs]: [&[NodeRef]; 2], may_differ: bool) {
        for &child in ours {
            let fits = |&other: &NodeRef| self.may_pair(child, other, may_differ);
            if let Some(place) = theirs.iter().take(LOOK_AHEAD).position(fits) {
                self.pair(child, theirs[place]);
                theirs = &theirs[place + 1..];
            }
        }
    }

    /// Pairs rows by their numbers, or else by their distance from an anchor or from the start of their lists.
    ///
    /// `edges` says whether these rows begin, and whether they end, their list's children.
    fn pair_rows(&mut self, lists: [NodeRef; 2], [ours, theirs]: [&[NodeRef]; 2], edges: [bool; 2], may_differ: bool) {
        let (recorded, live) = (self.recorded, self.live);
        let (was, is) = (&recorded[lists[0]], &live[lists[1]]);
        let is_at_start = |list: &Node| {
            !list.scrolls.contains(&Side::Up)
                && !list.scrolls.contains(if list.rtl { &Side::Right } else { &Side::Left })
        };
        let pairs: Vec<_> = match edges {
            _ if ours.iter().any(|&row| recorded[row].row.is_some()) => {
                let by_number: HashMap<_, _> = theirs.iter().map(|&row| (live[row].row, row)).collect();
                let numbered = ours.iter().filter_map(|row| Some((row, by_number.get(&recorded[*row].row)?)));
                numbered.filter(|_| was.rows == is.rows).map(|(&was, &is)| (was, is)).collect()
            }
            [true, true] if !is_at_start(was) || !is_at_start(is) => Vec::new(),
            [true, false] => ours.iter().rev().copied().zip(theirs.iter().rev().copied()).collect(),
            [false, false] if ours.len() != theirs.len() => return self.pair_in_order([ours, theirs], may_differ),
            _ => ours.iter().copied().zip(theirs.iter().copied()).collect(),
        };
        for (row, other) in pairs {
            if self.may_pair(row, other, may_differ) {
                self.pair(row, other);
            }
        }
    }

    fn may_pair(&self, recorded: NodeRef, live: NodeRef, may_differ: bool) -> bool {
        let (was, is) = (&self.recorded[recorded], &self.live[live]);
        let are_labels = was.label().is_some() && is.label().is_some();
        self.partner(recorded).is_none()
            && self.origin(live).is_none()
            && is_one_kind(was, is)
            && was.id() == is.id()
            && (self.says_the_same(recorded, live) || (may_differ && (are_labels || was.id().is_some())))
    }
}

/// Returns whether two nodes are the same kind of view.
///
/// In Compose the class is enough, since a node's role there depends on what shows of it, and on the agent's version.
fn is_one_kind(a: &Node, b: &Node) -> bool {
    let is_plain = |node: &Node| !node.role.holds_content() && node.role != Role::Link;
    a.role == b.role
        || (a.role.holds_content() && b.role.holds_content())
        || (a.is_virtual && b.is_virtual && a.class == b.class && is_plain(a) == is_plain(b))
}

fn tables<T: Clone>(recorded: &Content, live: &Content) -> [Vec<Vec<Option<T>>>; 2] {
    [recorded, live].map(|content| content.tree.windows.iter().map(|window| vec![None; window.nodes.len()]).collect())
}
