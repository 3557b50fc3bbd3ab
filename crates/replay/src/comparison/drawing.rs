//! Compares what no tree tells: what a view draws by itself, and whether a text can be read.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use retake_device::Frame;
use retake_recording::{Identity, NodeRef, Rect, Role, Tree};

use super::difference::{Difference, Item, Subject};
use crate::judge::differs_within;
use crate::wording::plain;

/// A drawing is compared as the mean colours of so many cells a side, so that its size does not matter.
const VIEW_CELLS: i32 = 16;
/// On a phone, such a cell is smaller than an icon.
const SCREEN_CELLS: i32 = 48;
/// Of 255. Smoothed edges and another shade stay below it, and a line that crosses a cell does not.
const COLOUR_TOLERANCE: u8 = 24;
/// A view with a shorter side, in density-independent pixels, is a divider or a spacer.
const LEAST_VIEW_SIDE: f32 = 16.0;
/// An image with a shorter side is an icon, and its description says what it means.
const LEAST_IMAGE_SIDE: f32 = 57.0;
/// Of 255. Even disabled text differs from its background by more in some channel.
const LEAST_CONTRAST: u8 = 16;

/// `recorded_frame` is asked only if there is something to compare.
pub(crate) fn of_frames(
    step: usize,
    [recorded, live]: [&Tree; 2],
    recorded_frame: impl FnOnce() -> Option<Frame>,
    frame: &Frame,
    is_ignored: impl Fn(&Tree, NodeRef) -> bool,
) -> Vec<Difference> {
    let views = |tree| drawn_views(tree).into_iter().filter(|(_, at)| !is_ignored(tree, *at)).collect::<Vec<_>>();
    let known: HashMap<_, _> = views(recorded).into_iter().collect();
    let mut unreadable = unreadable_texts(step, frame);
    let is_of =
        |text: &Item, at: NodeRef| live[at].label().is_some_and(|label| plain(label).contains(&plain(&text.text)));
    unreadable.retain(|text| !live.open_nodes().any(|at| is_of(text, at) && is_ignored(live, at)));
    let areas = |(key, is)| {
        let was = *known.get(&key)?;
        let (then, now) = recorded.shown(was).zip(live.shown(is))?;
        let is_whole = then == recorded[was].bounds && now == live[is].bounds;
        let is_same_part = is_whole || (recorded[was].bounds == live[is].bounds && then == now);
        is_same_part.then(|| (Identity::of(recorded, was).name(), [then, now], VIEW_CELLS))
    };
    let pairs: Vec<_> = views(live).into_iter().filter_map(areas).collect();
    // Compose has no node for what it only draws. Where all its nodes are as they were, the rest is compared as a whole.
    let is_composed = recorded.windows == live.windows
        && live.open_nodes().any(|at| live[at].is_virtual)
        && !live.open_nodes().any(|at| is_ignored(live, at));
    let Some(earlier) = (!pairs.is_empty() || !unreadable.is_empty() || is_composed).then(recorded_frame).flatten()
    else {
        return Vec::new();
    };
    let whole =
        (is_composed && earlier.text.is_some()).then(|| ("the screen".to_owned(), [live.touchable(); 2], SCREEN_CELLS));

    let mut all = Vec::new();
    for (name, [then, now], side) in pairs.into_iter().chain(whole) {
        // Most frames are alike to the byte, which is far quicker to see.
        if then == now && !differs_within(&earlier, frame, now) {
            continue;
        }
        let (old, new) = (cells(&earlier, then, side), cells(frame, now, side));
        if old.iter().zip(&new).any(|(old, new)| old.abs_diff(*new) > COLOUR_TOLERANCE) {
            let mut hasher = DefaultHasher::new();
            pixels(frame, now).for_each(|pixel| pixel.hash(&mut hasher));
            let extra = vec![Item::new(step, format!("{:x}", hasher.finish()))];
            all.push(Difference { subject: Subject::Drawing(name), missing: Vec::new(), extra });
        }
    }
    let hidden = earlier
        .text
        .as_ref()
        .and_then(|_| Difference::between(Subject::Unreadable, unreadable_texts(step, &earlier), unreadable));
    all.extend(hidden.and_then(|hidden| Difference { missing: Vec::new(), ..hidden }.unless_empty()));
    all
}

/// Each with what tells it from the others: its class, its id, its row, and its number among those that share them.
fn drawn_views(tree: &Tree) -> Vec<((String, usize), NodeRef)> {
    let is_overlaid = |at: NodeRef, area: Rect| {
        let is_above =
            |other: &NodeRef| (other.window, other.node) > (at.window, at.node) && tree[*other].label().is_some();
        let above = tree.open_nodes().chain(tree.toast_nodes()).filter(is_above).filter_map(|other| tree.shown(other));
        above.chain(tree.keyboard).any(|other| other.intersection(area).is_some())
    };
    let is_drawn = |&at: &NodeRef| {
        let least = match tree[at].role {
            Role::View | Role::Surface => LEAST_VIEW_SIDE,
            Role::Image => LEAST_IMAGE_SIDE,
            _ => return false,
        };
        let is_large = |area: Rect| area.width().min(area.height()) as f32 >= least * tree.density();
        tree.is_leaf(at)
            && tree[at].text.is_none()
            && tree.shown(at).is_some_and(|area| is_large(area) && !is_overlaid(at, area))
    };
    let mut counts = HashMap::new();
    let keyed = |at: NodeRef| {
        let (node, row) = (&tree[at], tree.row_of(at).and_then(|row| tree[row].row));
        let name = format!("{:?} {:?} {row:?}", node.role, node.id().or(node.tag.as_deref()));
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        ((name, count), at)
    };
    tree.open_nodes().filter(is_drawn).map(keyed).collect()
}

fn unreadable_texts(step: usize, frame: &Frame) -> Vec<Item> {
    let is_flat = |&area: &Rect| {
        let mut pixels = pixels(frame, area);
        let first = pixels.next().unwrap_or(&[0; 4]);
        pixels.all(|pixel| pixel.iter().zip(first).all(|(a, b)| a.abs_diff(*b) < LEAST_CONTRAST))
    };
    let runs = frame.text.iter().flatten().filter(|run| run.text.contains(char::is_alphanumeric));
    runs.filter(|run| !run.visible.is_empty() && run.visible.iter().all(is_flat))
        .map(|run| Item::new(step, &run.text))
        .collect()
}

/// The mean red, green and blue of each cell.
fn cells(frame: &Frame, area: Rect, side: i32) -> Vec<u8> {
    let cell = |index: i32| {
        let (x, y) = (|n| area.left + area.width() * n / side, |n| area.top + area.height() * n / side);
        let (column, row) = (index % side, index / side);
        let (mut sums, mut count) = ([0_u64; 3], 0);
        for pixel in pixels(frame, [x(column), y(row), x(column + 1), y(row + 1)].into()) {
            (0..3).for_each(|channel| sums[channel] += u64::from(pixel[channel]));
            count += 1;
        }
        sums.map(|sum| (sum / count.max(1)) as u8)
    };
    (0..side * side).flat_map(cell).collect()
}

fn pixels(frame: &Frame, area: Rect) -> impl Iterator<Item = &[u8; 4]> {
    let area = area.intersection([0, 0, frame.width() as i32, frame.height() as i32].into()).unwrap_or_default();
    let all = frame.rgba().as_chunks().0;
    (area.top..area.bottom)
        .flat_map(move |y| &all[y as usize * frame.width() as usize + area.left as usize..][..area.width() as usize])
}
