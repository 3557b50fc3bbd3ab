//! Says a recorded step as the commands of a script.

use super::Losses;
use crate::maestro::verbs::{ASSERT_TIMEOUT, TAP_PAUSE};
use retake_recording::Recording;
use retake_recording::RecordingError;
use retake_recording::Selector;
use retake_recording::Tree;
use retake_recording::flow::{Command, KEY_ENTER, Length, Op, Point, SourceLocation, SwipeEnd, TouchLocation};
use retake_recording::geometry::Rect;
use retake_recording::journal::Key;
use retake_recording::screen::{NodeRef, Role};
use retake_recording::step::{Action, Gesture, GestureKind, Step, Timed};

/// Returns the commands that do a step, and whether the text that names their target is its content description.
pub(super) fn of(
    recording: &Recording,
    step: &Step,
    losses: &mut Losses,
) -> Result<(Vec<Command>, bool), RecordingError> {
    let tree = step.before.map(|id| recording.screen(id)).transpose()?.and_then(|screen| Tree::new(screen).ok());
    let named = tree.as_ref().zip(step.target.as_ref()).and_then(|(tree, target)| name(tree, target.node));
    let by_description = named.as_ref().is_some_and(|named| named.1);
    let selector = named.map(|named| named.0);
    let mut template = Command { at: Some(step.at), ..Command::new(SourceLocation::default(), Op::Back) };
    let ops = match &step.action {
        Action::Command(command) => {
            template = (**command).clone();
            match &command.op {
                Op::Gesture { gesture, surface } => {
                    let surface = surface.map(|(width, height)| [0, 0, width as i32, height as i32].into());
                    self::gesture(gesture, None, Rect::default(), surface, losses)
                }
                Op::Keys { keys } => self::keys(keys),
                op => vec![op.clone()],
            }
        }
        Action::Gesture(gesture) => {
            let area = step.target.as_ref().map(|target| target.on_display()).unwrap_or_default();
            let is_drawn = step.target.as_ref().is_some_and(|target| {
                let identity = &target.identity;
                identity.labels.is_empty() && matches!(identity.role, Role::View | Role::Surface | Role::Slider)
            });
            let (x, y) = gesture.start();
            let place = selector.map(|selector| TouchLocation {
                selector: Some(selector),
                point: is_drawn.then(|| percent((x, y), area)),
            });
            self::gesture(gesture, place, area, tree.as_ref().map(Tree::display), losses)
        }
        Action::Text { edits } => {
            losses.add_if(edits.len() > 1, "the keystrokes on the way to a text");
            let text = edits.last().map(|edit| edit.value.text.clone()).unwrap_or_default();
            selector.map_or_else(
                || vec![Op::Erase { count: 1000 }, Op::Type { text: text.clone() }],
                |field| vec![Op::SetText { field, text: text.clone() }],
            )
        }
        Action::Keys { keys } => self::keys(keys),
        Action::Back => vec![Op::Back],
        Action::EditorAction { .. } => vec![Op::Key { code: KEY_ENTER }],
        Action::HideKeyboard => vec![Op::HideKeyboard],
        Action::System(act) => vec![Op::System(act.clone())],
        Action::Check(check) => vec![Op::Assert { check: check.clone(), timeout: ASSERT_TIMEOUT }],
    };
    Ok((ops.into_iter().map(|op| Command { op, ..template.clone() }).collect(), by_description))
}

/// The plainest selector that finds the node and nothing else, and whether its text is a description.
fn name(tree: &Tree, at: NodeRef) -> Option<(Selector, bool)> {
    let labelled = tree
        .named_by(at)
        .first()
        .copied()
        .filter(|&inner| inner == at || !tree[at].role.holds_content())
        .map(|at| &tree[at]);
    let by_description = labelled.is_some_and(|node| node.label() == node.description.as_deref());
    let text = labelled.and_then(|node| node.label()).map(Selector::literal);
    let id = tree[at].resource.as_deref().or(tree[at].tag.as_deref()).map(Selector::literal);
    let by_id_first = tree[at].editable;
    let mut choices = [(text.clone(), None), (None, id.clone()), (text, id)];
    choices.swap(0, usize::from(by_id_first));
    let choices = choices.into_iter().filter(|choice| *choice != (None, None)).map(|(text, id)| Selector {
        text,
        id,
        ..Selector::default()
    });
    let is_it = |selector: &Selector| matches!(selector.find(tree)[..], [found] if tree.holds(at, found));
    let numbered = |selector: Selector| {
        (0..selector.find(tree).len().min(100) as i32)
            .map(move |index| Selector { index: Some(index), ..selector.clone() })
    };
    choices.clone().chain(choices.flat_map(numbered)).find(is_it).map(|selector| (selector, by_description))
}

fn percent((x, y): (f32, f32), area: Rect) -> Point {
    let part = |value: f32, size: i32| (value * 100.0 / size.max(1) as f32).round().clamp(0.0, 100.0);
    Point::percent(part(x, area.width()), part(y, area.height()))
}

/// Converts a recorded gesture. Its points are from the top left of `origin`, which lies on `display` if that is known.
fn gesture(
    gesture: &Gesture,
    place: Option<TouchLocation>,
    origin: Rect,
    display: Option<Rect>,
    losses: &mut Losses,
) -> Vec<Op> {
    let point = |(x, y): (f32, f32)| {
        let (x, y) = (x + origin.left as f32, y + origin.top as f32);
        display.map_or(Point(Length::Pixels(x.round().max(0.0)), Length::Pixels(y.round().max(0.0))), |display| {
            percent((x, y), display)
        })
    };
    let at_start = TouchLocation { selector: None, point: Some(point(gesture.start())) };
    let duration = gesture.touches.last().map_or(0, |last| last.after);
    let mut on_target = || {
        losses.add_if(
            place.is_none() && !origin.is_empty(),
            "a target that no selector names, which is given as a point",
        );
        place.clone().unwrap_or(at_start.clone())
    };
    match gesture.kind {
        GestureKind::Tap => vec![Op::Tap { place: on_target(), count: gesture.taps().max(1) as u32, pause: TAP_PAUSE }],
        GestureKind::LongPress => vec![Op::LongPress { place: on_target(), hold: duration }],
        GestureKind::TapOutside => vec![Op::Tap { place: at_start, count: 1, pause: TAP_PAUSE }],
        GestureKind::Scroll | GestureKind::Drag => {
            losses.add("the path and speed of a swipe, which becomes a straight line on the screen");
            vec![Op::Swipe { from: at_start, to: SwipeEnd::Point(point(gesture.finish())), duration }]
        }
        GestureKind::MultiTouch => {
            losses.add("a gesture with several fingers, which is left out");
            Vec::new()
        }
    }
}

fn keys(keys: &[Timed<Key>]) -> Vec<Op> {
    keys.iter().filter(|key| key.value.down).map(|key| Op::Key { code: key.value.code }).collect()
}
