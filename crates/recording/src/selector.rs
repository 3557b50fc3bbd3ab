//! How a script or a check names nodes. The rules are Maestro's.

use std::fmt;
use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::geometry::Rect;
use crate::screen::{Node, NodeRef};
use crate::text::{is_default, quote};
use crate::tree::{Tree, entry_name};

/// The most memory that a compiled pattern may take, since a script may be hostile.
const MAX_PATTERN_BYTES: usize = 1 << 20;
const SPECIAL: &str = r"\^$|?*+()[]{}";
/// The length above which a text has Maestro's trait `long-text`.
const LONG_TEXT_CHARS: usize = 200;

/// A description of nodes. A node must meet every condition that is given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    /// The whole of its text, hint or description: as it stands, or as a regular expression, in any case.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// The node's id or test tag, matched as `text` is, with or without the package.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// The node's class, in full.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Option<String>,
    /// The node's adapter position, or else its place among its siblings.
    #[serde(skip_serializing_if = "is_default")]
    pub position: Option<u32>,
    /// Which of the matches, by top edge and then left edge. A negative one counts from the end.
    #[serde(skip_serializing_if = "is_default")]
    pub index: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub enabled: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub focused: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub selected: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub height: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub tolerance: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Vec<Trait>,
    #[serde(skip_serializing_if = "is_default")]
    pub relations: Vec<(Relation, Selector)>,
}

/// A property that a selector can ask of a node, as in Maestro's `traits`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    Text,
    LongText,
    Square,
}

/// The way in which a node must stand to another that a selector names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Above,
    Below,
    LeftOf,
    RightOf,
    /// The node is inside the other, at any depth.
    ChildOf,
    ContainsChild,
    ContainsDescendant,
}

impl Selector {
    pub fn with_text(text: &str) -> Self {
        Self { text: Some(text.to_owned()), ..Self::default() }
    }

    /// The pattern that matches just this text. A dot is left as it is, since it matches itself.
    pub fn literal(text: &str) -> String {
        text.chars().flat_map(|c| SPECIAL.contains(c).then_some('\\').into_iter().chain([c])).collect()
    }

    /// The text that `pattern` is the [`Self::literal`] of.
    pub fn as_literal(pattern: &str) -> Option<String> {
        let mut characters = pattern.chars();
        let text: String =
            std::iter::from_fn(|| characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) }))
                .collect();
        (Self::literal(&text) == pattern).then_some(text)
    }

    /// Whether the text and the id that `other` spells out are ones that this would match.
    pub fn covers(&self, other: &Self) -> bool {
        [(&self.text, &other.text), (&self.id, &other.id)].into_iter().all(|(ours, theirs)| {
            ours.as_ref().is_none_or(|ours| theirs.as_ref().is_some_and(|theirs| Pattern::new(ours).matches(theirs)))
        })
    }

    /// The matches that show, the likeliest first.
    pub fn find(&self, tree: &Tree) -> Vec<NodeRef> {
        self.find_among(tree, &|at| tree.shown(at).is_some() && !tree.windows[at.window].is_toast())
    }

    /// The matches that show, those in toasts too. Only checks look there.
    pub fn find_with_toasts(&self, tree: &Tree) -> Vec<NodeRef> {
        self.find_among(tree, &|at| tree.shown(at).is_some())
    }

    /// The matches in the open windows, whether or not they are scrolled out of sight.
    pub fn find_anywhere(&self, tree: &Tree) -> Vec<NodeRef> {
        self.find_among(tree, &|at| !tree.windows[at.window].is_toast())
    }

    fn find_among(&self, tree: &Tree, counts: &dyn Fn(NodeRef) -> bool) -> Vec<NodeRef> {
        let [text, id] = [&self.text, &self.id].map(|pattern| pattern.as_deref().map(Pattern::new));
        let mut found: Vec<NodeRef> = tree
            .open_nodes()
            .chain(tree.toast_nodes())
            .filter(|&at| text.as_ref().is_none_or(|text| texts(&tree[at]).any(|value| text.matches(value))))
            .filter(|&at| id.as_ref().is_none_or(|id| ids(&tree[at]).any(|value| id.matches(value))))
            .filter(|&at| self.fits(&tree[at]) && counts(at))
            .filter(|&at| self.position.is_none_or(|position| has_position(tree, at, position)))
            .collect();
        let mut landmark = None;
        for (relation, other) in &self.relations {
            let others = other.find_among(tree, counts);
            found.retain(|&at| others.iter().any(|&other| relation.holds(tree, at, other)));
            if relation.is_spatial() {
                landmark = others.first().map(|&other| tree[other].bounds);
            }
        }
        // Nodes are in depth-first order, so a match that holds another holds the next one.
        let innermost = |&(place, &at): &(usize, &NodeRef)| found.get(place + 1).is_none_or(|&n| !tree.holds(at, n));
        let mut found: Vec<NodeRef> = found.iter().enumerate().filter(innermost).map(|(_, &at)| at).collect();
        found.sort_by_key(|&at| (tree[at].bounds.top, tree[at].bounds.left));
        if let Some(index) = self.index {
            let place = usize::try_from(index).ok().or_else(|| found.len().checked_sub(index.unsigned_abs() as usize));
            return place.and_then(|place| found.get(place).copied()).into_iter().collect();
        }
        found.sort_by_cached_key(|&at| {
            let inert = !tree.lineage(at).any(|at| tree.takes_taps(at));
            (std::cmp::Reverse(at.window), landmark.map(|landmark| distance(landmark, tree[at].bounds)), inert)
        });
        found
    }

    fn fits(&self, node: &Node) -> bool {
        let states = [
            (self.enabled, !node.disabled),
            (self.checked, node.checked == Some(true)),
            (self.focused, node.focused),
            (self.selected, node.selected),
        ];
        let sizes = [(self.width, node.bounds.width()), (self.height, node.bounds.height())];
        let near = |wanted: u32, size: i32| wanted.abs_diff(size.unsigned_abs()) <= self.tolerance;
        states.iter().all(|&(wanted, state)| wanted.is_none_or(|wanted| wanted == state))
            && sizes.iter().all(|&(wanted, size)| wanted.is_none_or(|wanted| near(wanted, size)))
            && self.class.as_ref().is_none_or(|class| *class == node.class)
            && self.traits.iter().all(|wanted| wanted.holds(node))
    }

    /// The same with each text changed, as redacting does. A pattern that only escapes a text is changed as that text.
    pub fn with_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\(\W)").expect("the pattern is valid"));
        let text = self.text.as_deref().map(|pattern| {
            let plain = ESCAPE.replace_all(pattern, "$1");
            let is_escaped = plain != pattern && Self::literal(&plain) == pattern;
            if is_escaped { Self::literal(&change(&plain)) } else { change(pattern) }
        });
        let relations = self.relations.iter().map(|(relation, other)| (*relation, other.with_texts(change)));
        Self { text, relations: relations.collect(), ..self.clone() }
    }

    /// Whether a pattern is a regular expression that Java reads and we do not. Read as plain text it would never
    /// match, and a check that something is absent would always hold.
    pub fn is_unsupported_pattern(pattern: &str) -> bool {
        static JAVA_ONLY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\(\?(<?[=!]|>)|\\[1-9QRZhk]").expect("the pattern is valid"));
        match compile(pattern) {
            Ok(_) => false,
            Err(regex::Error::CompiledTooBig(_)) => true,
            Err(_) => JAVA_ONLY.is_match(pattern),
        }
    }
}

fn texts(node: &Node) -> impl Iterator<Item = &str> {
    let hint = node.hint.as_deref();
    [node.text.as_deref(), hint, node.description.as_deref()].into_iter().flatten()
}

fn ids(node: &Node) -> impl Iterator<Item = &str> {
    [&node.resource, &node.tag, &node.menu_item].into_iter().flatten().flat_map(|id| [id.as_str(), entry_name(id)])
}

fn has_position(tree: &Tree, at: NodeRef, position: u32) -> bool {
    let among_siblings = || tree.parent(at).and_then(|parent| tree.children(parent).nth(position as usize)) == Some(at);
    tree[at].row.map_or_else(among_siblings, |row| row == position)
}

fn distance(a: Rect, b: Rect) -> u64 {
    let (a, b) = (a.center(), b.center());
    (a.0 - b.0).hypot(a.1 - b.1) as u64
}

struct Pattern {
    literal: String,
    regex: Option<Regex>,
}

impl Pattern {
    fn new(pattern: &str) -> Self {
        Self { literal: pattern.to_lowercase(), regex: compile(pattern).ok() }
    }

    fn matches(&self, value: &str) -> bool {
        let whole = |value: &str| {
            self.regex.as_ref().is_some_and(|regex| regex.is_match(value)) || value.to_lowercase() == self.literal
        };
        whole(value) || whole(value.replace(['\n', '\u{a0}'], " ").trim())
    }
}

fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("the pattern is valid"));
    let pattern = PLACEHOLDER.replace_all(pattern, r"\$$\{${1}\}");
    let mut builder = RegexBuilder::new(&format!("^(?:{pattern})$"));
    builder.case_insensitive(true).dot_matches_new_line(true).size_limit(MAX_PATTERN_BYTES).build()
}

impl Trait {
    fn holds(self, node: &Node) -> bool {
        let length = node.text.as_deref().map_or(0, |text| text.chars().count());
        let (width, height) = (node.bounds.width() as f32, node.bounds.height() as f32);
        match self {
            Self::Text => length > 0,
            Self::LongText => length > LONG_TEXT_CHARS,
            Self::Square => (width - height).abs() < 0.03 * height,
        }
    }
}

impl Relation {
    fn is_spatial(self) -> bool {
        matches!(self, Self::Above | Self::Below | Self::LeftOf | Self::RightOf)
    }

    fn holds(self, tree: &Tree, at: NodeRef, other: NodeRef) -> bool {
        let (own, theirs) = (tree[at].bounds, tree[other].bounds);
        match self {
            Self::Above => own.top < theirs.top,
            Self::Below => own.top > theirs.top,
            Self::LeftOf => own.left < theirs.left,
            Self::RightOf => own.left > theirs.left,
            Self::ChildOf => at != other && tree.holds(other, at),
            Self::ContainsChild => tree.parent(other) == Some(at),
            Self::ContainsDescendant => at != other && tree.holds(at, other),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Above => "above",
            Self::Below => "below",
            Self::LeftOf => "left of",
            Self::RightOf => "right of",
            Self::ChildOf => "in",
            Self::ContainsChild | Self::ContainsDescendant => "holding",
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.text, &self.id) {
            (Some(text), Some(id)) => write!(out, "{} with id {}", quote(text), quote(id)),
            (Some(text), None) => out.write_str(&quote(text)),
            (None, Some(id)) => write!(out, "id {}", quote(id)),
            (None, None) => out.write_str("a view"),
        }?;
        let states = [("enabled", self.enabled), ("checked", self.checked), ("focused", self.focused)];
        for (name, wanted) in states.into_iter().chain([("selected", self.selected)]) {
            if let Some(wanted) = wanted {
                write!(out, " ({}{name})", if wanted { "" } else { "not " })?;
            }
        }
        if let Some(position) = self.position {
            write!(out, " at position {position}")?;
        }
        if let Some(index) = self.index {
            write!(out, " (index {index})")?;
        }
        self.relations.iter().try_for_each(|(relation, other)| write!(out, " {} {other}", relation.words()))
    }
}
