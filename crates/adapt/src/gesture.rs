//! Maps a recorded gesture to its target's place and size on another screen. The timing stays as recorded.

use retake_device::{Input, TimedInput};
use retake_recording::step::{Gesture, GestureKind};
use retake_recording::{NodeRef, Rect, Role, Target, Tree};

use crate::aim::Aim;
use crate::aim::TouchTarget;
use crate::finger::Point;
use crate::scroll::GESTURE_EDGE;

/// The space, in dp, that Android's sliders keep free at each end of their track.
const SLIDER_PADDING: f32 = 16.0;
/// The class that Compose gives a node with no role.
const PLAIN_NODE: &str = "android.view.View";

/// Maps points that are relative to the top left of a recorded target to points on the live display.
pub struct Mapping {
    from: Rect,
    to: Rect,
    mirrored: bool,
    /// The number of live pixels that have the physical size of one recorded pixel.
    density: f32,
}

impl Mapping {
    /// Creates the mapping from a recorded target to the live `node`. For a slider, it maps track to track.
    pub fn new(target: &Target, recorded: &Tree, live: &Tree, node: NodeRef) -> Self {
        let track = |area: Rect, tree: &Tree| {
            let padding =
                if target.identity.role == Role::Slider { (SLIDER_PADDING * tree.density()) as i32 } else { 0 };
            area.inset([padding, 0, padding, 0].into())
        };
        let is_drawn = matches!(target.identity.role, Role::View | Role::Surface | Role::Image);
        Self {
            from: track([0, 0, target.bounds.width(), target.bounds.height()].into(), recorded),
            to: track(live[node].bounds, live),
            mirrored: recorded[target.node].rtl != live[node].rtl && !is_drawn,
            density: live.density() / recorded.density(),
        }
    }

    /// Creates the mapping for a gesture with no target, whose points are relative to the recorded display.
    pub fn of_displays(recorded: Rect, live: &Tree) -> Self {
        Self { from: recorded, to: live.display(), mirrored: false, density: 1.0 }
    }

    /// Returns the live point for a recorded one.
    pub fn apply(&self, (x, y): Point) -> Point {
        let (across, down) = self.stretch((x - self.from.left as f32, y - self.from.top as f32));
        (if self.mirrored { self.to.right } else { self.to.left } as f32 + across, self.to.top as f32 + down)
    }

    /// Scales an offset so that it crosses the same fraction of the target.
    fn stretch(&self, (x, y): Point) -> Point {
        let ratio = |to: i32, from: i32| to as f32 / from.max(1) as f32;
        (self.mirror(x) * ratio(self.to.width(), self.from.width()), y * ratio(self.to.height(), self.from.height()))
    }

    /// Scales an offset so that it keeps its physical length.
    fn keep_size(&self, (x, y): Point) -> Point {
        (self.mirror(x) * self.density, y * self.density)
    }

    fn mirror(&self, x: f32) -> f32 {
        if self.mirrored { -x } else { x }
    }
}

/// Returns where in its target a gesture must start.
pub fn aim(gesture: &Gesture, target: &Target) -> Aim {
    let (x, y) = gesture.start();
    let at = (x / target.bounds.width().max(1) as f32, y / target.bounds.height().max(1) as f32);
    let identity = &target.identity;
    let is_canvas = matches!(identity.role, Role::View | Role::Surface)
        && (identity.labels.is_empty() || !identity.interactive)
        && !identity.in_list
        // In Compose a field, a switch or a scrim may have no label either, but says that it takes taps.
        && !(identity.interactive && identity.class == PLAIN_NODE && identity.resource.is_none() && gesture.kind == GestureKind::Tap);
    Aim { at, exact: is_canvas || identity.role == Role::Slider, may_hit_child: !identity.interactive }
}

/// Returns the touches of a recorded gesture, mapped to the live target.
///
/// `second` is the mapping for the gesture's second target, if it has one.
pub fn map_touches(
    gesture: &Gesture,
    target: &Target,
    mapping: &Mapping,
    live_target: &TouchTarget,
    second: Option<&Mapping>,
) -> Vec<TimedInput> {
    let (start, finish) = (gesture.start(), gesture.finish());
    let is_exact = aim(gesture, target).exact;
    let mapped = mapping.apply(start);
    let free =
        Aim { at: fraction(live_target.tree[live_target.node].bounds, mapped), exact: true, ..aim(gesture, target) };
    let origin =
        if is_exact || free.point(&live_target.tree, live_target.node).is_some() { mapped } else { live_target.point };
    let origin = if is_exact { origin } else { clear_of_edges(origin, gesture, mapping, &live_target.tree) };
    let from_origin = |(x, y): Point| (origin.0 + x, origin.1 + y);
    let offset = |(x, y): Point| (x - start.0, y - start.1);
    let on_second = |(x, y): Point| {
        let (own, other) = (target.on_display(), gesture.second.as_ref()?.on_display());
        Some(second?.apply((x + own.left as f32 - other.left as f32, y + own.top as f32 - other.top as f32)))
    };
    let first_finger = gesture.touches.first().map_or(0, |touch| touch.value.pointer);
    let room = scroll_room(gesture, mapping, live_target, origin);
    timed(gesture, &live_target.tree, |finger, point| match gesture.kind {
        GestureKind::Drag => match on_second(finish) {
            Some(end) => {
                let (x, y) = mapping.keep_size(offset(point));
                let (miss_x, miss_y) = from_origin(mapping.keep_size(offset(finish)));
                let progress = distance(start, point) / distance(start, finish).max(1.0);
                from_origin((x + (end.0 - miss_x) * progress, y + (end.1 - miss_y) * progress))
            }
            // A swipe counts by how much of its target it crosses, but a pull down by how far it goes.
            None if is_exact || !gesture.heading().is_vertical() => from_origin(mapping.stretch(offset(point))),
            None => from_origin(mapping.keep_size(offset(point))),
        },
        GestureKind::MultiTouch => on_second(point)
            .filter(|_| finger != first_finger)
            .unwrap_or_else(|| from_origin(mapping.keep_size(offset(point)))),
        GestureKind::Scroll => {
            let (x, y) = mapping.keep_size(offset(point));
            from_origin((x * room, y * room))
        }
        _ => from_origin(mapping.keep_size(offset(point))),
    })
}

/// Moves the start of a sideways swipe away from the display's sides, where Android takes it for Back. A swipe that
/// began at a side in the recording is left as it is.
fn clear_of_edges((x, y): Point, gesture: &Gesture, mapping: &Mapping, live: &Tree) -> Point {
    let is_swipe = matches!(gesture.kind, GestureKind::Drag | GestureKind::Scroll) && !gesture.heading().is_vertical();
    let (edge, start) = (GESTURE_EDGE * live.density(), gesture.start().0);
    let margin = start.min(mapping.from.width() as f32 - start) * mapping.density;
    if is_swipe && margin >= edge { (x.max(edge).min(live.width as f32 - edge), y) } else { (x, y) }
}

/// Returns the fraction of a scroll's length that fits on the live display.
fn scroll_room(gesture: &Gesture, mapping: &Mapping, live_target: &TouchTarget, origin: Point) -> f32 {
    let (start, finish) = (gesture.start(), gesture.finish());
    let (x, y) = mapping.keep_size((finish.0 - start.0, finish.1 - start.1));
    let fit = |from: f32, by: f32, size: i32| if by < 0.0 { from / -by } else { (size as f32 - from) / by.max(1.0) };
    fit(origin.0, x, live_target.tree.width).min(fit(origin.1, y, live_target.tree.height)).clamp(0.0, 1.0)
}

/// Returns the gesture's touches with each point moved by `place`, and then clamped to the display.
///
/// `place` is given the id of the pointer and its recorded point.
pub fn timed(gesture: &Gesture, live: &Tree, place: impl Fn(u8, Point) -> Point) -> Vec<TimedInput> {
    let within =
        |value: f32, size: i32| if value.is_finite() { value.clamp(0.0, (size - 1).max(0) as f32) } else { 0.0 };
    let touches = gesture.touches.iter().cloned().map(|mut touch| {
        for pointer in &mut touch.value.pointers {
            let (x, y) = place(pointer.id, (pointer.x, pointer.y));
            (pointer.x, pointer.y) = (within(x, live.width), within(y, live.height));
        }
        TimedInput { after: touch.after, input: Input::Touch(touch.value) }
    });
    touches.collect()
}

/// Returns a point outside the top window, where a tap dismisses it.
pub fn beside_top_window(tree: &Tree) -> Option<Point> {
    let window = tree.top_window().filter(|&top| top > 0 || tree.windows[top].bounds != tree.display())?;
    let (area, bounds) = (tree.touchable(), tree.windows[window].bounds);
    let places = [(0.5, 0.12), (0.5, 0.9), (0.1, 0.5), (0.9, 0.5), (0.5, 0.01), (0.5, 0.99), (0.01, 0.5), (0.99, 0.5)];
    places.into_iter().map(|at| crate::aim::point_in(area, at)).find(|&(x, y)| !bounds.contains(x, y))
}

fn fraction(area: Rect, (x, y): Point) -> Point {
    ((x - area.left as f32) / area.width().max(1) as f32, (y - area.top as f32) / area.height().max(1) as f32)
}

fn distance(a: Point, b: Point) -> f32 {
    (a.0 - b.0).hypot(a.1 - b.1)
}
