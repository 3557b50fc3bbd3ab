//! Summarizes what a frame shows and its tree does not: its checksums, what views draw by themselves, and unreadable
//! texts.

use retake_align::wording::plain;
use retake_recording::{NodeRef, Rect, Role, Tree};
use retake_screen::Frame;
use serde::{Deserialize, Serialize};

/// The columns and rows of a frame's grid, whose cells have a checksum each. On a phone a cell is a little smaller than
/// a button.
pub(crate) const FRAME_GRID: [i32; 2] = [12, 24];
/// How many hexadecimal digits the checksum of one cell has.
pub(crate) const CELL_DIGITS: usize = 4;
/// How many digits the checksums of one row have.
pub(crate) const ROW_DIGITS: usize = CELL_DIGITS * FRAME_GRID[0] as usize;
/// What stands for each digit of a row that differs from run to run.
pub(crate) const UNSTEADY: &str = "-";
/// The columns and rows of a drawing's grid. Only its cells' mean colours are compared, so that density does not
/// matter.
pub(crate) const VIEW_GRID: [i32; 2] = [16, 16];
/// The shortest side, in dp, of a view whose drawing is compared. A thinner one is a divider or a spacer.
const LEAST_VIEW_SIDE: f32 = 16.0;
/// The shortest side, in dp, of an image that is compared. A smaller one is an icon, whose description says what it
/// means.
const LEAST_IMAGE_SIDE: f32 = 57.0;
/// The least difference in a colour channel, out of 255, at which text can be read. Even disabled text has more.
const LEAST_CONTRAST: u8 = 16;
/// The least width and height, in pixels, that must show of a line of text to judge its contrast. Less may be only the
/// margin above or beside its glyphs.
const LEAST_RUN_PIXELS: i32 = 16;

/// A rectangle within a view: its left, top, right and bottom, as fractions of the view's width and height.
pub type RelativeRect = [f32; 4];

/// What a trace keeps of the frame after a step.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pixels {
    /// The checksums of the frame at the recorded instant, in hexadecimal.
    pub checksums: Option<String>,
    /// The mean colours of each view that draws itself, in hexadecimal.
    pub drawings: Vec<(NodeRef, String)>,
    /// The texts that have the colour of their background.
    pub unreadable: Vec<String>,
    /// The area that the step changed in its target, if that is a view that draws itself. It is empty if nothing
    /// changed.
    pub redrawn: Option<RelativeRect>,
}

impl Pixels {
    /// Returns the checksum of each cell of the frame, in hexadecimal.
    pub fn checksums_of(frame: &Frame) -> String {
        hex::encode(frame.checksums(FRAME_GRID).into_iter().flat_map(u16::to_be_bytes).collect::<Vec<_>>())
    }

    /// Fills in the drawings and the unreadable texts. It leaves the checksums, which may be of an earlier frame.
    pub fn read(&mut self, tree: &Tree, frame: &Frame) {
        let drawn = tree.open_nodes().filter(|&at| is_drawn(tree, at));
        let colours = |at| Some((at, hex::encode(frame.mean_colours(tree.shown(at)?, VIEW_GRID))));
        (self.drawings, self.unreadable) = (drawn.filter_map(colours).collect(), unreadable_texts(tree, frame));
    }
}

/// Returns `inner` in fractions of `whole`.
pub fn relative_rect(inner: Rect, whole: Rect) -> RelativeRect {
    let across = |x: i32| x.saturating_sub(whole.left) as f32 / whole.width().max(1) as f32;
    let down = |y: i32| y.saturating_sub(whole.top) as f32 / whole.height().max(1) as f32;
    [across(inner.left), down(inner.top), across(inner.right), down(inner.bottom)]
}

/// Returns whether the node is a view that draws itself or a large image, with nothing over it.
pub(crate) fn is_drawn(tree: &Tree, at: NodeRef) -> bool {
    let least = match tree[at].role {
        Role::View | Role::Surface if !tree[at].is_virtual || tree[at].label().is_some() => LEAST_VIEW_SIDE,
        Role::Image => LEAST_IMAGE_SIDE,
        _ => return false,
    };
    let is_overlaid = |area: Rect| {
        let is_above = |other: &NodeRef| *other > at && (tree[*other].label().is_some() || tree[*other].clickable);
        let above = tree.open_nodes().chain(tree.toast_nodes()).filter(is_above).filter_map(|other| tree.shown(other));
        above.chain(tree.keyboard).any(|other| other.intersection(area).is_some())
    };
    let is_large = |area: Rect| area.width().min(area.height()) as f32 >= least * tree.density();
    tree.is_leaf(at)
        && tree[at].text.is_none()
        && tree.shown(at).is_some_and(|area| is_large(area) && !is_overlaid(area))
}

/// Returns whether all of the node is clear of the keyboard, the bars and the edges of whatever scrolls it.
pub(crate) fn is_unobstructed(tree: &Tree, at: NodeRef) -> bool {
    let bounds = tree[at].bounds;
    let is_inside = |outer: Rect| outer.top < bounds.top && bounds.bottom < outer.bottom;
    let mut scrollers = tree.lineage(at).filter(|&outer| !tree[outer].scrolls.is_empty());
    tree[at].visible == Some(bounds)
        && bounds.intersection(tree.touchable()) == Some(bounds)
        && scrollers.all(|outer| !tree[at].is_virtual || is_inside(tree[outer].bounds))
}

/// Returns the texts that have the colour of their background, although their views are in the open.
fn unreadable_texts(tree: &Tree, frame: &Frame) -> Vec<String> {
    let runs = frame.text.iter().flatten().filter(|run| run.text.contains(char::is_alphanumeric));
    let (flat, read): (Vec<_>, Vec<_>) = runs.partition(|run| is_flat(frame, &run.visible));
    // A text is also flat where the keyboard covers it, or a list has cut off all its ink.
    let flat = flat.into_iter().filter(|run| {
        let holds_it = |at: NodeRef| run.visible.iter().any(|part| part.intersection(tree[at].bounds).is_some());
        let says_it = |at: NodeRef| tree[at].label().is_some_and(|label| plain(label).contains(&plain(&run.text)));
        tree.open_nodes().any(|at| holds_it(at) && says_it(at) && is_unobstructed(tree, at))
    });
    // A second copy of a text may lie under a sheet.
    flat.filter(|run| read.iter().all(|other| other.text != run.text)).map(|run| run.text.clone()).collect()
}

/// Returns whether the visible parts of a text are each of one colour, so that it cannot be read.
pub(crate) fn is_flat(frame: &Frame, parts: &[Rect]) -> bool {
    parts.iter().any(|part| part.height().min(part.width()) >= LEAST_RUN_PIXELS)
        && parts.iter().all(|&part| frame.is_flat(part, LEAST_CONTRAST))
}

#[cfg(test)]
mod tests {
    use retake_screen::{DrawnText, Node, Screen, Window};

    use super::*;

    #[test]
    fn a_flat_text_is_unreadable_only_where_its_own_view_is_in_the_open() {
        let [display, title, button, keyboard] =
            [[0, 0, 100, 200], [0, 20, 100, 50], [0, 150, 100, 180], [0, 120, 100, 200]].map(Rect::from);
        let view = |text: Option<&str>, bounds| Node {
            parent: text.map(|_| 0),
            text: text.map(str::to_owned),
            bounds,
            visible: Some(bounds),
            ..Node::default()
        };
        let nodes = vec![view(None, display), view(Some("Add device"), title), view(Some("Add"), button)];
        let windows = vec![Window { bounds: display, nodes, ..Window::default() }];
        let mut frame = Frame::new(100, 200, vec![255; 100 * 200 * 4]).unwrap();
        frame.text = Some(vec![DrawnText { text: "Add".to_owned(), visible: vec![button], ..DrawnText::default() }]);
        let unreadable = |keyboard| {
            let screen = Screen { width: 100, height: 200, keyboard, windows: windows.clone(), ..Screen::default() };
            unreadable_texts(&Tree::new(screen).unwrap(), &frame)
        };
        assert_eq!((unreadable(None), unreadable(Some(keyboard))), (vec!["Add".to_owned()], vec![]));
    }
}
