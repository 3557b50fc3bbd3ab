//! Finds the text of a tree and the glyphs of a frame that are to be hidden, and covers them.

use retake_screen::{DrawnText, Frame, Node, Rect, Role, Screen, Tree};

use crate::encodings::{Edit, apply_to_text};
use crate::shown::{across, without_spacing};

const COVER: [u8; 4] = [140, 138, 150, 255];
/// The character that is left in a frame's text where glyphs were covered.
const COVERED: char = '\u{2588}';
/// How far letters may reach beyond their view, in density-independent pixels.
const MARGIN: f32 = 2.0;
/// The heights above the display's bottom between which a toast of two lines lies, in density-independent pixels.
const TOAST_BAND: [f32; 2] = [48.0, 160.0];

/// A search of text. The flag says that the text is one of the app's string resources.
pub(crate) type Find<'a> = &'a dyn Fn(&str, bool) -> Vec<Edit>;

pub(crate) fn texts(node: &Node) -> impl Iterator<Item = &str> {
    [&node.text, &node.hint, &node.description].into_iter().flatten().map(String::as_str)
}

fn resource_label(node: &Node) -> Option<&str> {
    node.label().filter(|_| !node.strings.is_empty())
}

/// The pieces that are no resources are searched together, since a value may be spread over several.
fn edits_of(pieces: &[(&str, bool)], find: Find) -> Vec<Vec<Edit>> {
    // One control character would have all of them taken for binary data.
    let readable = |text: &str| text.replace(|c: char| c < ' ' && !c.is_ascii_whitespace(), " ");
    let others: Vec<_> =
        pieces.iter().map(|&(text, is_resource)| readable(if is_resource { "\u{fffc}" } else { text })).collect();
    let others: Vec<_> = others.iter().map(String::as_str).collect();
    let own =
        |(edits, &(text, is_resource)): (Vec<Edit>, &(&str, bool))| if is_resource { find(text, true) } else { edits };
    across(&others, |text| find(text, false)).into_iter().zip(pieces).map(own).collect()
}

/// Makes the edits that `find` asks for in each text of the screen.
pub(crate) fn edit_screen(screen: &mut Screen, find: Find) {
    let piece = |node: &'_ Node, text: &Option<String>| {
        text.as_deref().is_some_and(|text| resource_label(node).is_some_and(|label| std::ptr::eq(label, text)))
    };
    let kinds: [fn(&mut Node) -> &mut Option<String>; 3] =
        [|node| &mut node.text, |node| &mut node.hint, |node| &mut node.description];
    let mut nodes: Vec<&mut Node> = screen.windows.iter_mut().flat_map(|window| &mut window.nodes).collect();
    let resources: Vec<_> =
        nodes.iter().map(|node| [&node.text, &node.hint, &node.description].map(|text| piece(node, text))).collect();
    for (kind, field) in kinds.into_iter().enumerate() {
        let texts: Vec<_> = (0..nodes.len()).filter_map(|at| Some((at, field(nodes[at]).take()?))).collect();
        let pieces: Vec<_> = texts.iter().map(|(at, text)| (text.as_str(), resources[*at][kind])).collect();
        for (edits, (at, text)) in edits_of(&pieces, find).into_iter().zip(texts) {
            if !edits.is_empty() && resources[at][kind] {
                nodes[at].strings.clear();
            }
            let is_edited = !edits.is_empty();
            let text = if is_edited { apply_to_text(&text, edits) } else { text };
            if is_edited {
                // A word of a resource may have been a word of what is now hidden.
                let left = text.to_lowercase();
                nodes[at].templates.retain(|_, words| words.iter().all(|word| left.contains(word)));
            }
            *field(nodes[at]) = Some(text);
        }
    }
}

/// Edits the test tags of a screen, since one may be made of what its node shows.
pub(crate) fn edit_tags(screen: &mut Screen, find: &dyn Fn(&str) -> Vec<Edit>) {
    let tags = screen.windows.iter_mut().flat_map(|window| &mut window.nodes).flat_map(|node| &mut node.tag);
    tags.for_each(|tag| *tag = apply_to_text(tag, find(tag)));
}

/// Covers the glyphs that `find` finds in the drawn text, and those that `whole` picks in any run.
pub(crate) fn cover_glyphs(frame: &mut Frame, screen: &Screen, find: Find, whole: &dyn Fn(&DrawnText) -> Vec<Edit>) {
    let mut runs = frame.text.take().unwrap_or_default();
    let resources: Vec<_> =
        screen.nodes().filter_map(|(_, node)| Some((node, folded(resource_label(node)?)))).collect();
    let is_resource = |run: &DrawnText| {
        let text = folded(&run.text);
        resources.iter().any(|(node, label)| lies_in(run, node) && label.contains(&text))
    };
    let pieces: Vec<_> = runs.iter().map(|run| (run.text.as_str(), is_resource(run))).collect();
    for (mut edits, run) in edits_of(&pieces, find).into_iter().zip(&mut runs) {
        edits.extend(whole(run));
        edits.sort_by_key(|edit| edit.range.start);
        let mut ranges: Vec<std::ops::Range<usize>> = Vec::new();
        for Edit { range, .. } in edits {
            match ranges.last_mut().filter(|last| last.end >= range.start) {
                Some(last) => last.end = last.end.max(range.end),
                None => ranges.push(range),
            }
        }
        for range in ranges.into_iter().rev() {
            run.areas(range.clone()).for_each(|area| frame.fill(area, COVER));
            run.replace(range, COVERED);
        }
    }
    frame.text = Some(runs);
}

/// Whether the run is a part of the text of this field.
pub(crate) fn is_content_of(run: &DrawnText, field: &Node) -> bool {
    lies_in(run, field) && field.text.as_deref().is_some_and(|text| folded(text).contains(&folded(&run.text)))
}

pub(crate) fn lies_in(run: &DrawnText, node: &Node) -> bool {
    node.visible.is_some_and(|area| run.visible.iter().any(|part| part.intersection(area).is_some()))
}

/// Returns the text without what drawing may add, drop or change.
fn folded(text: &str) -> String {
    // AndroidX draws an emoji as a character of a private range, in a font of its own.
    without_spacing(text).replace(|c| matches!(c, '…' | COVERED | '\u{f0000}'..), "").to_lowercase()
}

pub(crate) fn cover(frame: &mut Frame, area: Rect) {
    frame.fill(area, COVER);
}

pub(crate) fn whole(frame: &Frame) -> Rect {
    [0, 0, frame.width() as i32, frame.height() as i32].into()
}

/// Covers the whole of each node that `is_hidden`, but for where an opaque node of a higher window lies over it.
pub(crate) fn cover_nodes(frame: &mut Frame, tree: &Tree, is_hidden: impl Fn(retake_screen::NodeRef, &Node) -> bool) {
    let margin = -(MARGIN * tree.density()).ceil() as i32;
    for (at, node) in tree.nodes().filter(|&(at, node)| is_hidden(at, node)) {
        let above = tree.windows[at.window + 1..].iter().flat_map(|window| &window.nodes);
        let opaque =
            above.filter(|other| other.opaque).filter_map(|other| other.visible).max_by_key(|area| area.area());
        let area = node.visible.map(|area| area.inset([margin; 4].into()));
        area.into_iter().flat_map(|area| outside(area, opaque.unwrap_or_default())).for_each(|part| cover(frame, part));
    }
}

/// Covers where any text may show that no tree tells of, in a frame whose drawn text is unknown.
pub(crate) fn cover_unread_text(frame: &mut Frame, tree: &Tree) {
    cover_nodes(frame, tree, |at, node| tree.is_leaf(at) && draws_itself(node));
    let [bottom, top] = TOAST_BAND.map(|height| tree.height.saturating_sub((height * tree.density()) as i32));
    // A keyboard shows the latest key and suggests the word, and a toast moves up above it.
    let lift = tree.keyboard.map_or(0, |keyboard| keyboard.height());
    let toasts =
        [0, lift].map(|lift| Rect::from([0, top.saturating_sub(lift), tree.width, bottom.saturating_sub(lift)]));
    tree.keyboard.into_iter().chain(toasts).for_each(|area| cover(frame, area));
}

/// Returns whether no tree tells what a node shows. Android's plain views, such as dividers and scrims, show only a
/// background.
pub(crate) fn draws_itself(node: &Node) -> bool {
    let is_plain = ["android.view.View", "android.widget.Space"].contains(&node.class.as_str());
    matches!(node.role, Role::View | Role::Surface | Role::Web) && !node.is_virtual && !is_plain
}

fn outside(area: Rect, hole: Rect) -> Vec<Rect> {
    let Some(hole) = area.intersection(hole) else { return vec![area] };
    vec![
        Rect { bottom: hole.top, ..area },
        Rect { top: hole.bottom, ..area },
        Rect { right: hole.left, ..area },
        Rect { left: hole.right, ..area },
    ]
}
