//! Summaries of a frame for what no tree tells: its checksums, what views draw by themselves, and unreadable texts.

use retake_recording::{NodeRef, Rect, Role, Tree};
use retake_screen::Frame;
use serde::{Deserialize, Serialize};

/// A frame has a checksum for each of so many columns and rows. On a phone a cell is a little smaller than a button.
pub(crate) const FRAME_GRID: [i32; 2] = [12, 24];
/// A drawing is compared as the mean colours of such cells, so that its density does not matter.
pub(crate) const VIEW_GRID: [i32; 2] = [16, 16];
/// A view with a shorter side, in density-independent pixels, is a divider or a spacer.
const LEAST_VIEW_SIDE: f32 = 16.0;
/// An image with a shorter side is an icon, and its description says what it means.
const LEAST_IMAGE_SIDE: f32 = 57.0;
/// Of 255. Even disabled text differs from its background by more in some channel.
const LEAST_CONTRAST: u8 = 16;
/// Less of a line than this may be only the margin above or beside its ink.
const LEAST_RUN_PIXELS: i32 = 16;

/// A part of a view: its left, top, right and bottom, as parts of the view's sides.
pub type Part = [f32; 4];

/// What a trace keeps of the frame after a step.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pixels {
    /// Of the frame at the recorded instant, in hexadecimal.
    pub checksums: Option<String>,
    /// The mean colours of each view that draws itself, in hexadecimal.
    pub drawings: Vec<(NodeRef, String)>,
    /// The texts that have the colour of their background.
    pub unreadable: Vec<String>,
    /// For a step on a view that draws itself: what it changed there, which is empty for nothing.
    pub redrawn: Option<Part>,
}

impl Pixels {
    pub fn checksums_of(frame: &Frame) -> String {
        hex::encode(frame.checksums(FRAME_GRID).into_iter().flat_map(u16::to_be_bytes).collect::<Vec<_>>())
    }

    /// Notes all but the checksums, which may be of an earlier frame.
    pub fn read(&mut self, tree: &Tree, frame: &Frame) {
        let drawn = tree.open_nodes().filter(|&at| is_drawn(tree, at));
        let colours = |at| Some((at, hex::encode(frame.mean_colours(tree.shown(at)?, VIEW_GRID))));
        (self.drawings, self.unreadable) = (drawn.filter_map(colours).collect(), unreadable_texts(frame));
    }
}

/// `inner` as a part of `whole`.
pub fn part_of(inner: Rect, whole: Rect) -> Part {
    let across = |x: i32| x.saturating_sub(whole.left) as f32 / whole.width().max(1) as f32;
    let down = |y: i32| y.saturating_sub(whole.top) as f32 / whole.height().max(1) as f32;
    [across(inner.left), down(inner.top), across(inner.right), down(inner.bottom)]
}

/// Whether the node is a view that draws itself or a large image, with nothing over it.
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

fn unreadable_texts(frame: &Frame) -> Vec<String> {
    let runs = frame.text.iter().flatten().filter(|run| run.text.contains(char::is_alphanumeric));
    let (flat, read): (Vec<_>, Vec<_>) = runs.partition(|run| is_flat(frame, &run.visible));
    // A second copy of a text may lie under a sheet or the keyboard.
    flat.into_iter().filter(|run| read.iter().all(|other| other.text != run.text)).map(|run| run.text.clone()).collect()
}

/// Whether the parts of a text have one colour, so that it cannot be read.
pub(crate) fn is_flat(frame: &Frame, parts: &[Rect]) -> bool {
    parts.iter().any(|part| part.height().min(part.width()) >= LEAST_RUN_PIXELS)
        && parts.iter().all(|&part| frame.is_flat(part, LEAST_CONTRAST))
}
