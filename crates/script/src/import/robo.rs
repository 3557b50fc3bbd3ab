//! Robo scripts, as Android Studio records them and Firebase Test Lab runs them.
//!
//! They are JSON with comments and a header. JSON is YAML, whose reader here knows every value's line.

use std::sync::LazyLock;

use regex::Regex;

use crate::ScriptError;
use crate::maestro::verbs::{ASSERT_TIMEOUT, LONG_PRESS, SCROLL_TIMEOUT, SWIPE_DURATION, TAP_PAUSE};
use crate::yaml::{self, Fields, Value, Yaml};
use retake_recording::Check;
use retake_recording::flow::{Command, Flow, KEY_ENTER, Length, Op, Point, SourceLocation, SwipeEnd, TouchLocation};
use retake_recording::journal::{Phase, Pointer, Touch};
use retake_recording::quote;
use retake_recording::screen::Side;
use retake_recording::step::{Gesture, SystemAction, Timed};
use retake_recording::{Relation, Selector};

type Parsed<T> = Result<T, ScriptError>;

/// Makes a pattern for an id's name into one for the whole id.
pub(crate) const ANY_PACKAGE: &str = "(.*/)?";
/// The time between the launch and the first action, in milliseconds.
const LEAD_IN: u64 = 1000;
const MAX_WAIT: u64 = 30 * 60 * 1000;

pub(super) fn is_script(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line));
    first.is_some_and(|first| first.starts_with(['[', '{', '"'])) && text.contains("\"eventType\"")
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

pub(super) fn parse(text: &str) -> Parsed<Flow> {
    let documents = yaml::documents(&plain_json(text))
        .map_err(|error| ScriptError::new(error.at.line, error.message.replace("YAML", "JSON")))?;
    let mut reader = Reader::default();
    let commands = documents.iter().map(|document| reader.list(document)).collect::<Parsed<Vec<_>>>()?.concat();
    Ok(Flow { commands, notes: reader.notes, ..Flow::default() })
}

/// Removes comments, the header, and escapes that YAML lacks. Every line keeps its number.
fn plain_json(text: &str) -> String {
    static HEADER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^\s*"roboscript"\s*:[^\[]*"#).expect("the pattern is valid"));
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}").expect("the pattern is valid")
    });
    let code: Vec<&str> = text.lines().map(|line| if is_comment(line.trim()) { "" } else { line }).collect();
    let code = code.join("\n").replace("__%APP_PACKAGE_NAME%__:id/", "");
    let code = HEADER.replace(&code, |header: &regex::Captures| header[0].replace(|c| c != '\n', ""));
    let unescape = |escape: &regex::Captures| {
        let pair = serde_json::from_str::<String>(&format!("\"{}\"", &escape[0])).ok().filter(|_| escape[0].len() > 2);
        pair.unwrap_or_else(|| escape[0].to_owned())
    };
    ESCAPE.replace_all(&code, unescape).into_owned()
}

#[derive(Default)]
struct Reader {
    first_timestamp: Option<u64>,
    latest: u64,
    notes: Vec<String>,
}

impl Reader {
    /// A list of actions, a list of scripts, or one of either.
    fn list(&mut self, value: &Yaml) -> Parsed<Vec<Command>> {
        if let Value::List(items) = &value.value {
            return Ok(items.iter().map(|item| self.list(item)).collect::<Parsed<Vec<_>>>()?.concat());
        }
        let mut fields = value.fields(None)?;
        let source = SourceLocation { file: None, line: value.line };
        let commands = match fields.take("actions") {
            Some(_) if text(&mut fields, "crawlStage").is_some_and(|stage| stage == "close_screen") => {
                self.notes.push(format!("{source}: a script for closing screens during a crawl is left out"));
                return Ok(Vec::new());
            }
            Some(actions) => self.list(&actions)?,
            None => self.action(&mut fields, &source)?,
        };
        Ok(match fields.take("contextDescriptor").as_ref().map(condition).transpose()?.flatten() {
            Some(check) => vec![Command::new(source, Op::Group { conditions: vec![check], times: Some(1), commands })],
            None => commands,
        })
    }

    fn action(&mut self, fields: &mut Fields, source: &SourceLocation) -> Parsed<Vec<Command>> {
        let kind = text(fields, "eventType").ok_or_else(|| ScriptError::new(source.line, "`eventType` is missing"))?;
        let delay = number::<u64>(fields, "delayTime")?.filter(|&delay| delay > 0).map(|delay| delay.min(MAX_WAIT));
        let element = |fields: &mut Fields| element(fields, "elementDescriptors", false);
        let place =
            |fields: &mut Fields| Ok::<_, ScriptError>(TouchLocation { selector: Some(element(fields)?), point: None });
        let tap = |place| Op::Tap { place, count: 1, pause: TAP_PAUSE };
        let ops = match kind.as_str() {
            "VIEW_CLICKED" | "LIST_ITEM_CLICKED" => vec![tap(place(fields)?)],
            "VIEW_LONG_CLICKED" => vec![Op::LongPress { place: place(fields)?, hold: delay.unwrap_or(LONG_PRESS) }],
            "VIEW_TEXT_CHANGED" | "ENTER_TEXT" => {
                let field = self::element(fields, "elementDescriptors", true)?;
                let set = Op::SetText { field, text: text(fields, "replacementText").unwrap_or_default() };
                [set].into_iter().chain((kind == "ENTER_TEXT").then_some(Op::Key { code: KEY_ENTER })).collect()
            }
            "PRESSED_EDITOR_ACTION" => vec![Op::Key { code: KEY_ENTER }],
            "VIEW_SWIPED" => vec![Op::Swipe {
                to: SwipeEnd::Toward(direction(fields)?),
                from: place(fields)?,
                duration: SWIPE_DURATION,
            }],
            "ELEMENT_SCROLL_INTO_VIEW" => {
                let selector = self::element(fields, "childElementDescriptors", false)?;
                vec![Op::ScrollUntilVisible { selector, side: Side::Down, percent: 100, timeout: SCROLL_TIMEOUT }]
            }
            "POINT_TAP" => vec![tap(TouchLocation { selector: None, point: Some(point(fields)?) })],
            "POINT_TAP_ELEMENT" => vec![tap(TouchLocation { point: Some(point(fields)?), ..place(fields)? })],
            "ONE_POINT_GESTURE" | "TWO_POINT_GESTURE" => vec![gesture(fields)?],
            "WAIT" | "DELAYED_MESSAGE_POSTED" => vec![Op::Wait { duration: delay.unwrap_or(0) }],
            "WAIT_FOR_ELEMENT" => {
                vec![Op::Assert { check: Check::Visible(element(fields)?), timeout: delay.unwrap_or(ASSERT_TIMEOUT) }]
            }
            "ASSERTION" => {
                let check = condition(&fields.need("contextDescriptor")?)?;
                check.map(|check| Op::Assert { check, timeout: ASSERT_TIMEOUT }).into_iter().collect()
            }
            "PRESSED_BACK" | "PRESSED_BACK_EMULATOR_28" => vec![Op::Back],
            "GO_HOME" => vec![Op::System(SystemAction::Home)],
            "DISABLE_KEYBOARD" => vec![Op::HideKeyboard],
            "TAKE_SCREENSHOT"
            | "PERMISSIONS_REQUEST"
            | "ELEMENT_IGNORED"
            | "ALL_ELEMENTS_IGNORED"
            | "TERMINATE_CRAWL" => Vec::new(),
            "ADB_SHELL_COMMAND" => {
                return Err(ScriptError::refused(source.line, "this runs a shell command, which Retake does not"));
            }
            "SOFT_KEYBOARD_CLICK" | "SOFT_KEYBOARD_RANDOM_CLICK" => {
                return Err(ScriptError::refused(
                    source.line,
                    "the keyboard's own keys cannot be tapped; use VIEW_TEXT_CHANGED",
                ));
            }
            _ => return Err(ScriptError::new(source.line, format!("unknown eventType {}", quote(&kind)))),
        };
        let at = number::<u64>(fields, "timestamp")?.filter(|&time| time > 0).map(|time| {
            self.latest =
                self.latest.max(time.saturating_sub(*self.first_timestamp.get_or_insert(time)).saturating_add(LEAD_IN));
            self.latest
        });
        let (label, optional) = (text(fields, "description"), flag(fields, "optional"));
        Ok(ops
            .into_iter()
            .map(|op| Command { source: source.clone(), at, label: label.clone(), optional, op })
            .collect())
    }
}

/// Reads a text field. Recorded scripts write an empty string for what is not set.
fn text(fields: &mut Fields, name: &str) -> Option<String> {
    if let Value::Text(text) = fields.take(name)?.value { Some(text).filter(|text| !text.is_empty()) } else { None }
}

fn flag(fields: &mut Fields, name: &str) -> bool {
    text(fields, name).is_some_and(|value| value == "true")
}

/// Reads a number field. Recorded scripts write -1 for what is not set.
fn number<T: std::str::FromStr>(fields: &mut Fields, name: &str) -> Parsed<Option<T>> {
    let line = fields.line;
    let parse = |value: String| {
        value.parse().map_err(|_| ScriptError::new(line, format!("`{name}` is {}, not a whole number", quote(&value))))
    };
    let whole = |value: String| value.strip_suffix(".0").map(str::to_owned).unwrap_or(value);
    text(fields, name).map(whole).filter(|value| value != "-1").map(parse).transpose()
}

fn condition(context: &Yaml) -> Parsed<Option<Check>> {
    let mut fields = context.fields(None)?;
    let is_negated = flag(&mut fields, "negateCondition");
    let (enabled, checked) = match text(&mut fields, "condition").unwrap_or_default().as_str() {
        "always" | "app_under_test_shown" if !is_negated => return Ok(None),
        "element_present" => (None, None),
        "element_disabled" => (Some(false), None),
        "element_checked" => (None, Some(true)),
        other => {
            return Err(ScriptError::refused(
                context.line,
                format!("the condition {} has no meaning outside a crawl", quote(other)),
            ));
        }
    };
    let selector = Selector { enabled, checked, ..element(&mut fields, "elementDescriptors", false)? };
    Ok(Some(if is_negated { Check::NotVisible(selector) } else { Check::Visible(selector) }))
}

/// Descriptors run from the element up through its ancestors. Only as many are kept as it takes to name it.
fn element(fields: &mut Fields, name: &str, is_field: bool) -> Parsed<Selector> {
    if let Some(words) = text(fields, "visionText") {
        return Ok(Selector {
            index: number(fields, "matchIndex")?,
            ..Selector::with_text(&Selector::literal(&words))
        });
    }
    let descriptors = fields.need(name)?;
    let chain =
        descriptors.list()?.iter().enumerate().map(|(level, descriptor)| describe(descriptor, is_field || level > 0));
    let mut chain = chain.collect::<Parsed<Vec<_>>>()?;
    let own = chain.first().ok_or_else(|| descriptors.error("say which element is meant"))?;
    let outermost_row = chain.iter().rposition(|(_, is_row)| *is_row).filter(|_| own.0.text.is_none());
    let is_named = |(selector, _): &(Selector, bool)| selector.id.is_some() || selector.text.is_some();
    let from = outermost_row.map_or(0, |row| row + 1);
    chain.truncate(chain.iter().skip(from).position(is_named).map_or(chain.len(), |named| from + named + 1));
    let nest = |outer: Selector, inner: Selector| Selector { relations: vec![(Relation::ChildOf, outer)], ..inner };
    Ok(chain.into_iter().rev().map(|(selector, _)| selector).reduce(nest).unwrap_or_default())
}

/// Returns a descriptor's selector, and whether it is a list's row. A field's text is what was typed, and does not name
/// it.
fn describe(descriptor: &Yaml, ignores_text: bool) -> Parsed<(Selector, bool)> {
    let fields = &mut descriptor.fields(None)?;
    let mut pattern = |name: &str| {
        text(fields, name).map(|value| Selector::literal(&value)).or_else(|| text(fields, &format!("{name}Regex")))
    };
    let id = pattern("resourceId").map(|id| id.strip_prefix(ANY_PACKAGE).unwrap_or(&id).to_owned());
    let (shown, description) = (pattern("text"), pattern("contentDescription"));
    let row = number(fields, "recyclerViewChildPosition")?.or(number(fields, "adapterViewChildPosition")?);
    let class = text(fields, "className");
    let text = shown.filter(|_| !ignores_text || (id.is_none() && class.is_none())).or(description);
    if [&id, &text].into_iter().flatten().any(|pattern| Selector::is_unsupported_pattern(pattern)) {
        return Err(ScriptError::refused(
            descriptor.line,
            "this regular expression is too large, or uses look-around, back-references or \\Q",
        ));
    }
    let is_nameless = id.is_none() && text.is_none();
    let position = row.filter(|_| text.is_none()).or(number(fields, "groupViewChildPosition")?.filter(|_| is_nameless));
    Ok((Selector { id, text, position, class: class.filter(|_| is_nameless), ..Selector::default() }, row.is_some()))
}

fn direction(fields: &mut Fields) -> Parsed<Side> {
    Ok(match text(fields, "swipeDirection").unwrap_or_default().to_lowercase().as_str() {
        "up" | "forward" => Side::Up,
        "down" | "backward" => Side::Down,
        "left" => Side::Left,
        "right" => Side::Right,
        _ => {
            return Err(ScriptError::new(
                fields.line,
                "`swipeDirection` must be Left, Right, Up, Down, Forward or Backward",
            ));
        }
    })
}

fn point(fields: &mut Fields) -> Parsed<Point> {
    let mut along = |axis: &str| {
        let percent = text(fields, &format!("pointTap{axis}Percent")).map(|percent| percent + "%");
        percent.or_else(|| text(fields, &format!("pointTap{axis}Coordinate"))).unwrap_or_default()
    };
    Point::parse(&format!("{},{}", along("X"), along("Y")))
        .ok_or_else(|| ScriptError::new(fields.line, "the point is missing or out of range"))
}

/// Reads `(x1,y1)->(x2,y2)`, for one finger or for two.
fn gesture(fields: &mut Fields) -> Parsed<Op> {
    let coordinates = text(fields, "coordinates").unwrap_or_default();
    let points: Option<Vec<Point>> =
        coordinates.split('(').skip(1).map(|rest| Point::parse(rest.split_once(')')?.0)).collect();
    let hold = if flag(fields, "dragAndDrop") { 800 } else { 0 };
    let is_percent = |length: &Length| matches!(length, Length::Percent(_));
    let points = points.unwrap_or_default();
    let percents = points.iter().flat_map(|point| [point.0, point.1]).filter(is_percent).count();
    match points[..] {
        [from, to] if hold == 0 => Ok(Op::Swipe {
            from: TouchLocation { selector: None, point: Some(from) },
            to: SwipeEnd::Point(to),
            duration: SWIPE_DURATION,
        }),
        [_, _] | [_, _, _, _] if percents % (points.len() * 2) == 0 => {
            const SURFACE: u32 = 1000;
            let points: Vec<_> =
                points.iter().map(|point| point.within([0, 0, SURFACE as i32, SURFACE as i32].into())).collect();
            Ok(Op::Gesture {
                gesture: straight_lines(&points, hold),
                surface: (percents > 0).then_some((SURFACE, SURFACE)),
            })
        }
        _ => Err(ScriptError::new(
            fields.line,
            "`coordinates` must be like (10,20)->(30,40), all in pixels or all in percent",
        )),
    }
}

/// A finger for each pair of ends.
fn straight_lines(ends: &[(f32, f32)], hold: u64) -> Gesture {
    const MOVES: u64 = 25;
    let fingers = ends.len() / 2;
    let touch = |after, phase, count: usize, part: f32| {
        let pointer = |(id, ends): (u8, &[(f32, f32)])| Pointer {
            id,
            x: ends[0].0 + (ends[1].0 - ends[0].0) * part,
            y: ends[0].1 + (ends[1].1 - ends[0].1) * part,
        };
        Timed {
            after,
            value: Touch {
                phase,
                pointer: count as u8 - 1,
                pointers: (0..).zip(ends.chunks(2)).take(count).map(pointer).collect(),
            },
        }
    };
    let downs = (1..=fingers).map(|count| touch(0, Phase::Down, count, 0.0));
    let moves = (1..=MOVES)
        .map(|step| touch(hold + SWIPE_DURATION * step / MOVES, Phase::Move, fingers, step as f32 / MOVES as f32));
    let ups = (1..=fingers).rev().map(|count| touch(hold + SWIPE_DURATION, Phase::Up, count, 1.0));
    Gesture::from_touches(downs.chain(moves).chain(ups).collect(), 1.0)
}
