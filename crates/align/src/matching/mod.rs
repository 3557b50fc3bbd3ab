//! Finds a recorded target on another screen, from the two trees alone.

mod goal;
mod score;

use std::cell::Cell;
use std::sync::Arc;

use retake_recording::{Identity, Node, NodeRef, Target, Tree};

use crate::segments::SegmentPair;
use crate::wording::agree;
use crate::{Alignment, Content};
pub use goal::{Found, Goal};
use score::{Rules, Score, best_points, score};

/// How many look-alikes each candidate is compared with. More would cost more than they tell.
const MAX_LOOKALIKES: usize = 32;

/// A test of whether a live label (the second node) stands for a recorded one, although its text differs.
type Agrees<'a> = &'a dyn Fn(&Node, &Node) -> bool;

/// The [`Goal`] for a recorded target. Scores rule candidates in or out, and the alignment decides what they leave
/// open.
pub struct Matcher<'a> {
    wanted: &'a Identity,
    recorded: &'a Tree,
    node: NodeRef,
    rules: Rules,
    /// The other recorded nodes that resemble the target, each with its best possible score. A candidate that is closer
    /// to one of them is not the target.
    lookalikes: Vec<(Identity, u32)>,
    /// The recorded nodes that cannot be told from the target, including the target itself.
    duplicates: Vec<NodeRef>,
    /// The number of rows in the target's list.
    rows: Option<u32>,
    /// Whether the target's adapter position has been on screen, so that a row at another position is no longer
    /// suspect.
    has_seen_row: Cell<bool>,
    /// Whether, if no view has the target's name, the one that is left for it in its segment will do.
    may_infer: Cell<bool>,
    agrees: Option<Agrees<'a>>,
}

impl<'a> Matcher<'a> {
    /// Creates the matcher for a target of the screen `recorded`. `translated` says that the replay is in another
    /// language.
    pub fn new(target: &'a Target, recorded: &'a Tree, translated: bool) -> Self {
        let wanted = &target.identity;
        let has_id = |at: &NodeRef| wanted.resource.is_some() && recorded[*at].resource == wanted.resource;
        let id_is_enough = !wanted.in_list && recorded.open_nodes().filter(has_id).count() == 1;
        let mut rules = Rules { translated, id_is_enough, ..Rules::default() };

        let alike = candidates(recorded, wanted, rules);
        let others = || alike.iter().filter(|other| other.0 != target.node).map(|other| &other.1);
        let is_duplicate = |other: &&Identity| other.labels == wanted.labels && other.resource == wanted.resource;
        rules.needs_neighbour = !wanted.in_list && others().any(|other| is_duplicate(&other));
        rules.needs_row =
            wanted.row.is_some() && others().filter(is_duplicate).any(|other| other.context == wanted.context);

        let best = best_points(wanted, rules);
        let scored =
            alike.into_iter().filter_map(|(at, other, _)| Some((at, score(wanted, &other, rules)?.points, other)));
        let (duplicates, lookalikes): (Vec<_>, Vec<_>) = scored.partition(|other| other.1 >= best);
        let lookalikes = lookalikes.into_iter().filter(|other| other.0 != target.node).take(MAX_LOOKALIKES);
        Self {
            wanted,
            recorded,
            node: target.node,
            rules,
            lookalikes: lookalikes
                .map(|(_, _, lookalike)| (lookalike.clone(), best_points(&lookalike, rules)))
                .collect(),
            duplicates: duplicates.iter().map(|duplicate| duplicate.0).collect(),
            rows: list_of(recorded, target.node).and_then(|list| recorded[list].rows),
            has_seen_row: Cell::new(false),
            may_infer: Cell::new(false),
            agrees: None,
        }
    }

    /// Also accepts the labels that `agrees` does, so that the target's may differ if they are volatile or translated.
    pub fn allowing(self, agrees: Agrees<'a>) -> Self {
        Self { agrees: Some(agrees), ..self }
    }

    /// Returns the target's partner in the alignment, if it is the same kind of view and its labels and its row's
    /// agree.
    fn aligned(&self, tree: &Tree) -> Option<NodeRef> {
        let [recorded, live] = [self.recorded, tree].map(|tree| Content::new(Arc::new(tree.clone())));
        let alignment = Alignment::new(&recorded, &live);
        let at = alignment.partner(self.node).filter(|&at| live.is_open(at))?;
        let mut labels = recorded.named_by(recorded.row_of(self.node).unwrap_or(self.node)).into_iter().peekable();
        // In Compose a field loses its label once something is typed in it.
        let is_named = labels.peek().is_some() || live.labelled(at).len() == 0 || self.wanted.editable;
        let is_kept = |label: NodeRef| {
            alignment.partner(label).is_some_and(|other| {
                alignment.says_the_same(label, other)
                    || self.agrees.is_some_and(|it| it(&recorded[label], &live[other]))
            })
        };
        let is_its_sort = live[at].editable == self.wanted.editable && live.takes_taps(at) == self.wanted.interactive;
        (is_named && is_its_sort && labels.all(is_kept)).then_some(at)
    }

    /// Describes for the report how `node` was chosen, and how close the runners-up came.
    pub fn explain(&self, tree: &Tree, node: NodeRef) -> String {
        let best = best_points(self.wanted, self.rules).max(1);
        let percent = |score: &Score| (score.points * 100 / best).min(100);
        let (chosen, others): (Vec<_>, Vec<_>) = self.ranked(tree).into_iter().partition(|other| other.0 == node);
        let Some((_, identity, score)) = chosen.first() else {
            return format!("{}, the only view that is left for it", Identity::of(tree, node).name());
        };
        let evidence =
            if score.evidence.is_empty() { "its kind and place".to_owned() } else { score.evidence.join(", ") };
        let mut words = format!("{}, {}% alike by {evidence}", identity.name(), percent(score));
        for (_, other, score) in others.iter().take(2) {
            words += &format!("; runner-up: {}, {}%", other.name(), percent(score));
        }
        words
    }

    /// Returns the candidates for the target, the best first, without those that are more like one of its look-alikes.
    fn ranked(&self, tree: &Tree) -> Vec<(NodeRef, Identity, Score)> {
        let best = best_points(self.wanted, self.rules);
        let other_menus = tree.width != self.recorded.width;
        let mut found = candidates(tree, self.wanted, Rules { other_menus, ..self.rules });
        let lookalike_rules = Rules { id_is_enough: false, ..self.rules };
        found.retain(|(at, candidate, own)| {
            let is_closer = |(lookalike, its_best): &(Identity, u32)| {
                let shortfall =
                    score(lookalike, candidate, lookalike_rules).map(|score| its_best.saturating_sub(score.points));
                shortfall.is_some_and(|shortfall| shortfall < best.saturating_sub(own.points))
            };
            !self.lookalikes.iter().any(is_closer) && !self.may_be_another_row(tree, *at, candidate)
        });
        found.sort_by_key(|(_, _, score)| std::cmp::Reverse(score.points));
        found
    }

    /// Lets later searches identify a target that has lost its name by its place.
    ///
    /// That is a guess, so call this only for a step whose effect will show.
    pub fn allow_inference(&self) {
        self.may_infer.set(true);
    }

    /// Returns the view that is left for the target in its segment, unless something says that it is another view.
    ///
    /// Words on screen are never overruled: only an id or a description can be missing, wrong or obfuscated.
    fn inferred(&self, tree: &Tree) -> Option<NodeRef> {
        let at = SegmentPair::of(self.recorded, self.node, tree)?.view_for(self.recorded, self.node, tree)?;
        let (wanted, found) = (self.wanted, Identity::of(tree, at));
        let has_words = |tree: &Tree, at| tree.labelled(at).any(|inner| tree[inner].text.is_some());
        let is_worded = |identity: &Identity| identity.labels.iter().any(|label| !label.strings.is_empty());
        let has_id =
            |tree: &Tree, id: &Option<String>| id.is_some() && tree.open_nodes().any(|at| tree[at].resource == *id);
        let is_another = has_words(self.recorded, self.node)
            || has_words(tree, at)
            || (is_worded(wanted) && is_worded(&found))
            || has_id(self.recorded, &found.resource)
            || has_id(tree, &wanted.resource)
            || wanted.menu_item != found.menu_item;
        let is_in_its_row = !wanted.in_list
            || wanted.context.first().zip(found.context.first()).is_some_and(|(ours, theirs)| agree(ours, theirs));
        (!is_another && is_in_its_row).then_some(at)
    }

    /// Returns the only button of the target's class, if neither has a label and one's id extends the other's.
    ///
    /// Each layout may have its own copy of such a button, as with `add` and `add_wide`.
    fn only_of_its_kind(&self, tree: &Tree) -> Option<NodeRef> {
        let only = |tree: &Tree| {
            let is_same_class =
                |&at: &NodeRef| tree[at].class == self.wanted.class && tree.takes_taps(at) && tree.shown(at).is_some();
            let mut same_class = tree.open_nodes().filter(is_same_class);
            same_class
                .next()
                .filter(|&at| same_class.next().is_none() && tree.labelled(at).len() == 0 && tree.row_of(at).is_none())
        };
        let (ours, at) = (only(self.recorded).filter(|&at| at == self.node)?, only(tree)?);
        let mut ids = [self.recorded[ours].id()?, tree[at].id()?];
        ids.sort_by_key(|id| id.len());
        ids[1].strip_prefix(ids[0]).is_some_and(|rest| rest.starts_with('_')).then_some(at)
    }

    /// Breaks a tie: returns the one of `best` that lies in the segment that is paired with the target's.
    fn by_segment(&self, tree: &Tree, best: &[NodeRef]) -> Option<NodeRef> {
        let segments = SegmentPair::of(self.recorded, self.node, tree).filter(|_| !self.wanted.in_list)?;
        let is_duplicate_nearby =
            |&duplicate: &NodeRef| duplicate != self.node && segments.recorded.holds(self.recorded, duplicate);
        let mut inside = best.iter().copied().filter(|&at| segments.live.holds(tree, at));
        inside.next().filter(|_| inside.next().is_none() && !self.duplicates.iter().any(is_duplicate_nearby))
    }

    /// Returns whether the candidate may only share its name with the target's row, which is off screen: its list has
    /// the recorded length, but it is at another position.
    fn may_be_another_row(&self, tree: &Tree, at: NodeRef, candidate: &Identity) -> bool {
        let Some(list) = list_of(tree, at).filter(|&list| self.rows.is_some() && tree[list].rows == self.rows) else {
            return false;
        };
        candidate.row != self.wanted.row && !tree[list].scrolls.is_empty() && !self.has_seen_row.get()
    }
}

impl Goal for Matcher<'_> {
    fn name(&self) -> String {
        self.wanted.name()
    }

    fn find(&self, tree: &Tree) -> Found {
        let is_its_row = |at: NodeRef| {
            tree[at].row == self.wanted.row && tree.parent(at).is_some_and(|list| tree[list].rows == self.rows)
        };
        if self.wanted.row.is_some() && tree.open_nodes().any(is_its_row) {
            self.has_seen_row.set(true);
        }
        let ranked = self.ranked(tree);
        let Some(top) = ranked.first().map(|(_, _, score)| score.points) else {
            let infer = || self.may_infer.get().then(|| self.inferred(tree).or_else(|| self.only_of_its_kind(tree)))?;
            let is_named = !self.wanted.labels.is_empty() || !self.wanted.context.is_empty() || self.wanted.editable;
            let aligned = self.agrees.filter(|_| is_named || self.may_infer.get()).and_then(|_| self.aligned(tree));
            return aligned.or_else(infer).map_or(Found::None, Found::One);
        };
        let mut best: Vec<NodeRef> =
            ranked.iter().take_while(|other| other.2.points == top).map(|other| other.0).collect();
        if best.len() != self.duplicates.len() {
            // Of a node and its wrapper the inner one is meant, and of two pages the one that shows.
            let inner =
                |&(place, &at): &(usize, &NodeRef)| best.get(place + 1).is_none_or(|&next| !tree.holds(at, next));
            best = best.iter().enumerate().filter(inner).map(|(_, &at)| at).collect();
            let shown: Vec<NodeRef> = best.iter().copied().filter(|&at| !is_on_hidden_page(tree, at)).collect();
            best = if shown.is_empty() { best } else { shown };
        }
        match (best.as_slice(), self.duplicates.len()) {
            (best, count) if best.len() == count => {
                Found::One(best[self.duplicates.iter().position(|&duplicate| duplicate == self.node).unwrap_or(0)])
            }
            (&[only], 0 | 1) => Found::One(only),
            (best, count) => {
                // More look-alikes than the recording had are a change of the app, and no layout's doing.
                let aligned = || self.aligned(tree).filter(|at| best.len() < count && best.contains(at));
                self.by_segment(tree, best).or_else(aligned).map_or(Found::Ambiguous(best.len().max(count)), Found::One)
            }
        }
    }

    fn row(&self) -> Option<u32> {
        self.wanted.row
    }
}

/// Returns the node of `live` that is the node `target` of `recorded`, if exactly one is.
pub fn locate(recorded: &Tree, target: NodeRef, live: &Tree) -> Option<NodeRef> {
    let target = Target::of(recorded, target);
    let matcher = Matcher::new(&target, recorded, false);
    matcher.allow_inference();
    if let Found::One(node) = matcher.find(live) { Some(node) } else { None }
}

fn list_of(tree: &Tree, at: NodeRef) -> Option<NodeRef> {
    tree.node(at).and_then(|_| tree.parent(tree.row_of(at)?))
}

/// Returns whether the node is out of sight, and not merely scrolled away.
fn is_on_hidden_page(tree: &Tree, at: NodeRef) -> bool {
    let first_shown = tree.lineage(at).find(|&outer| tree.shown(outer).is_some());
    let scrolls = |outer: NodeRef| tree.lineage(outer).take(2).any(|outer| tree[outer].role.scrolls());
    first_shown.is_none_or(|outer| outer != at && !scrolls(outer))
}

/// Returns the nodes of the open windows that could be `wanted`, each with its identity and score.
fn candidates(tree: &Tree, wanted: &Identity, rules: Rules) -> Vec<(NodeRef, Identity, Score)> {
    let is_same_sort = |&at: &NodeRef| {
        let node = &tree[at];
        let holds_content = node.role.holds_content();
        let fits = wanted.interactive || node.role == wanted.role || (holds_content && wanted.role.holds_content());
        fits && node.editable == wanted.editable && (tree.takes_taps(at) == wanted.interactive || holds_content)
    };
    let scored = |at| {
        let identity = Identity::of(tree, at);
        score(wanted, &identity, rules).map(|score| (at, identity, score))
    };
    tree.open_nodes().filter(is_same_sort).filter_map(scored).collect()
}
