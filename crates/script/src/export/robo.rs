//! Commands as a Robo script.

use serde_json::{Value, json};

use super::Losses;
use super::maestro::merged;
use crate::import::robo::ANY_PACKAGE;
use retake_recording::Check;
use retake_recording::flow::{Command, KEY_ENTER, Length, Op, Point, SwipeEnd, TouchLocation};
use retake_recording::screen::Side;
use retake_recording::step::SystemAction;
use retake_recording::{Relation, Selector};

/// The state of writing one command as Robo actions.
pub(super) struct Writer<'a> {
    /// The text by which the command names its target is a content description.
    pub by_description: bool,
    /// The descriptors of what was last tapped or typed in, which is taken to have the focus.
    pub typed_in: &'a mut Option<Value>,
    pub losses: &'a mut Losses,
}

impl Writer<'_> {
    pub fn command(&mut self, command: &Command) -> Vec<Value> {
        let common = json!({"timestamp": command.at, "description": command.label, "optional": command.optional.then_some(true)});
        self.op(&command.op).into_iter().map(|action| merged(action, common.clone())).collect()
    }

    fn op(&mut self, op: &Op) -> Vec<Value> {
        let event = |kind: &str, fields| merged(json!({"eventType": kind}), fields);
        vec![match op {
            // Robo launches the app itself.
            Op::System(SystemAction::Launch(launch)) if self.losses.step == 1 && launch.link.is_none() => {
                return Vec::new();
            }
            Op::System(SystemAction::Home) => event("GO_HOME", Value::Null),
            Op::Tap { place, count, .. } => {
                self.losses.add_if(*count > 1, "how quickly taps follow each other");
                let kind = match place {
                    TouchLocation { selector: Some(_), point: None } => "VIEW_CLICKED",
                    TouchLocation { selector: Some(_), .. } => "POINT_TAP_ELEMENT",
                    _ => "POINT_TAP",
                };
                let element = self.element(place.selector.as_ref());
                *self.typed_in = Some(element.clone());
                return vec![
                    event(kind, merged(element, place.point.map_or(Value::Null, point)));
                    (*count as usize).min(1000)
                ];
            }
            Op::LongPress { place: TouchLocation { selector: selector @ Some(_), .. }, hold } => {
                event("VIEW_LONG_CLICKED", merged(self.element(selector.as_ref()), json!({"delayTime": hold})))
            }
            Op::Swipe {
                from: TouchLocation { selector: selector @ Some(_), .. }, to: SwipeEnd::Toward(side), ..
            } => {
                let direction = ["Up", "Down", "Left", "Right"][*side as usize];
                event("VIEW_SWIPED", merged(self.element(selector.as_ref()), json!({"swipeDirection": direction})))
            }
            Op::Swipe { from, to, .. } => {
                let (start, end) = match *to {
                    SwipeEnd::Point(end) => (from.point.unwrap_or(Point::percent(50.0, 50.0)), end),
                    SwipeEnd::Toward(Side::Up) => (Point::percent(50.0, 50.0), Point::percent(50.0, 10.0)),
                    SwipeEnd::Toward(Side::Down) => (Point::percent(50.0, 20.0), Point::percent(50.0, 90.0)),
                    SwipeEnd::Toward(Side::Left) => (Point::percent(90.0, 50.0), Point::percent(10.0, 50.0)),
                    SwipeEnd::Toward(Side::Right) => (Point::percent(10.0, 50.0), Point::percent(90.0, 50.0)),
                };
                event("ONE_POINT_GESTURE", json!({"coordinates": format!("({start})->({end})")}))
            }
            Op::ScrollUntilVisible { selector, .. } => {
                self.losses.add("which list to scroll, which Robo must be told");
                event("ELEMENT_SCROLL_INTO_VIEW", json!({"childElementDescriptors": self.descriptors(selector)}))
            }
            Op::SetText { field, text } => {
                let element = self.element(Some(field));
                event(
                    "VIEW_TEXT_CHANGED",
                    merged(self.typed_in.insert(element).clone(), json!({"replacementText": text})),
                )
            }
            Op::Type { text } if self.typed_in.is_some() => {
                self.losses.add("adding to a field's text, which Robo replaces");
                event("VIEW_TEXT_CHANGED", merged(json!(self.typed_in), json!({"replacementText": text})))
            }
            Op::Key { code: KEY_ENTER } => event("PRESSED_EDITOR_ACTION", json!(self.typed_in)),
            Op::Back => event("PRESSED_BACK", Value::Null),
            Op::Wait { duration } => event("WAIT", json!({"delayTime": duration})),
            Op::Assert { check, .. } => event("ASSERTION", self.context(check)),
            Op::Group { conditions, times: Some(1), commands } if conditions.len() == 1 => {
                self.losses
                    .add_if(commands.len() > 1, "a group under one condition, which Robo tests anew for each action");
                let context = self.context(&conditions[0]);
                return commands
                    .iter()
                    .flat_map(|command| self.command(command))
                    .map(|action| merged(context.clone(), action))
                    .collect();
            }
            _ => {
                self.losses.add("a command that Robo lacks, which is left out");
                return Vec::new();
            }
        }]
    }

    fn context(&mut self, check: &Check) -> Value {
        let plain = Selector { enabled: None, checked: None, ..check.selector().clone() };
        let (condition, selector) = match (check.selector().enabled, check.selector().checked) {
            (Some(false), None) => ("element_disabled", &plain),
            (None, Some(true)) => ("element_checked", &plain),
            _ => ("element_present", check.selector()),
        };
        let context =
            json!({"condition": condition, "negateCondition": matches!(check, Check::NotVisible(_)).then_some(true)});
        json!({"contextDescriptor": merged(context, self.element(Some(selector)))})
    }

    fn element(&mut self, selector: Option<&Selector>) -> Value {
        match selector {
            Some(Selector { text: Some(text), index: Some(index @ 0..), id: None, .. })
                if Selector::as_literal(text).is_some() =>
            {
                json!({"visionText": Selector::as_literal(text), "matchIndex": index})
            }
            selector => json!({"elementDescriptors": selector.map(|selector| self.descriptors(selector))}),
        }
    }

    fn descriptors(&mut self, selector: &Selector) -> Vec<Value> {
        let Selector { text, id, class, position, relations, .. } = selector.clone();
        let outer = relations.iter().find(|relation| relation.0 == Relation::ChildOf);
        let kept = Selector {
            text,
            id,
            class,
            position,
            relations: outer.cloned().into_iter().collect(),
            ..Selector::default()
        };
        self.losses.add_if(kept != *selector, "a selector's index, state, size or relations");
        let named = |name: &str, pattern: &str| match Selector::as_literal(pattern) {
            Some(literal) if name != "resourceId" || literal.contains(":id/") => json!({name: literal}),
            _ => {
                json!({format!("{name}Regex"): format!("{}{pattern}", if name == "resourceId" { ANY_PACKAGE } else { "" })})
            }
        };
        let is_in_list = outer.is_some() && kept.id.is_some();
        let parts = [
            kept.id.as_deref().map(|id| named("resourceId", id)),
            kept.text
                .as_deref()
                .map(|text| named(if self.by_description { "contentDescription" } else { "text" }, text)),
            Some(
                json!({"className": kept.class, if is_in_list { "recyclerViewChildPosition" } else { "groupViewChildPosition" }: kept.position}),
            ),
        ];
        let own = parts.into_iter().flatten().fold(Value::Null, merged);
        [own].into_iter().chain(outer.map(|(_, outer)| self.descriptors(outer)).unwrap_or_default()).collect()
    }
}

fn point(Point(x, y): Point) -> Value {
    let along = |axis: &str, length| match length {
        Length::Pixels(pixels) => json!({format!("pointTap{axis}Coordinate"): pixels as u32}),
        Length::Percent(percent) => json!({format!("pointTap{axis}Percent"): percent}),
    };
    merged(along("X", x), along("Y", y))
}
