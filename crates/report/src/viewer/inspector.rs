//! The page that shows one screen's tree beside its frame.

use std::io;

use askama::Template;
use retake_recording::{Node, NodeRef, Rect, Selector, Tree};

use crate::page;

const MAX_LINES: usize = 5000;

#[derive(Template)]
#[template(path = "viewer/inspector.html")]
struct Inspector<'a> {
    tree: &'a Tree,
    /// Its files' address without their extension.
    stem: String,
    has_frame: bool,
    lines: Vec<Line<'a>>,
    is_whole: bool,
}

struct Line<'a> {
    /// How many lists end before it. One begins before it when it is a first child.
    closes: usize,
    is_first_child: bool,
    kind: String,
    node: &'a Node,
    area: Option<Rect>,
    facts: Vec<(&'static str, String)>,
}

/// Renders the page of a tree.
///
/// `stem` is the name of the tree's file and the frame's, which lie beside the page, without the extension.
pub fn inspector(tree: &Tree, stem: &str, has_frame: bool) -> io::Result<String> {
    let (mut lines, mut last_depth) = (Vec::new(), 0);
    for (at, node) in tree.nodes().take(MAX_LINES) {
        let depth = tree.lineage(at).count();
        let class = node.class.rsplit('.').next().unwrap_or_default();
        lines.push(Line {
            closes: last_depth - depth.min(last_depth),
            is_first_child: depth > last_depth,
            kind: if depth == 1 { format!("{:?} window", tree.windows[at.window].kind) } else { class.to_owned() },
            node,
            area: tree.shown(at).filter(|_| tree.open_windows().contains(&at.window)),
            facts: facts(tree, at),
        });
        last_depth = depth;
    }
    let is_whole = tree.nodes().nth(MAX_LINES).is_none();
    Inspector { tree, stem: page::escape_path(stem), has_frame, lines, is_whole }.render().map_err(io::Error::other)
}

impl Inspector<'_> {
    /// How many lists are open after the last line.
    fn open_lists(&self) -> usize {
        self.lines.iter().fold(0, |open, line| open + usize::from(line.is_first_child) - line.closes)
    }
}

fn facts(tree: &Tree, at: NodeRef) -> Vec<(&'static str, String)> {
    let node = &tree[at];
    let Rect { left, top, .. } = node.bounds;
    let states = [
        (node.clickable, "clickable"),
        (node.long_clickable, "long-clickable"),
        (node.editable, "editable"),
        (node.password, "password"),
        (node.disabled, "disabled"),
        (node.focused, "focused"),
        (node.selected, "selected"),
        (node.checked == Some(true), "checked"),
        (!node.scrolls.is_empty(), "scrolls"),
    ];
    let quoted = |text: &str| serde_json::Value::from(Selector::literal(text)).to_string();
    let by_id = node.id().or(node.tag.as_deref()).map(|id| format!("{{ id: {} }}", quoted(id)));
    let facts = [
        ("Selector", node.label().map(quoted).or(by_id)),
        ("Class", Some(node.class.clone())),
        ("Id", node.resource.clone().or(node.tag.clone())),
        ("Text", node.text.clone()),
        ("Hint", node.hint.clone()),
        ("Description", node.description.clone()),
        ("String", Some(node.strings.join(", "))),
        ("Menu item", node.menu_item.clone()),
        ("Row", node.row.map(|row| row.to_string())),
        ("State", Some(states.iter().filter(|state| state.0).map(|state| state.1).collect::<Vec<_>>().join(", "))),
        ("Bounds", Some(format!("{} × {} at {left}, {top}", node.bounds.width(), node.bounds.height()))),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?))).collect()
}
