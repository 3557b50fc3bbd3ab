//! What `monkey -v` prints, and the commands that `monkey --port` takes.

use std::sync::LazyLock;

use regex::Regex;

use super::numbered;
use super::timeline::Timeline;
use crate::ScriptError;
use retake_recording::flow::{Flow, Op};
use retake_recording::journal::Crash;
use retake_recording::quote;
use retake_recording::step::{Launch, SystemAction};

static TOUCH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^:Sending Touch \(ACTION_([A-Z_]+)(?: ([0-9]+))?\):"));
static POINTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9]+):\((-?[0-9.E-]+),(-?[0-9.E-]+)\)"));
static KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^:(?:Sending Key|SendKey) \(ACTION_(DOWN|UP)\): ([0-9]{1,4})"));
static THROTTLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"--throttle,? +([0-9]{1,7})"));

const COMMANDS: [&str; 11] =
    ["touch", "tap", "key", "press", "type", "sleep", "trackball", "flip", "wake", "quit", "done"];

const KEY_NAMES: [(&str, i32); 19] = [
    ("home", 3),
    ("back", 4),
    ("dpad_up", 19),
    ("dpad_down", 20),
    ("dpad_left", 21),
    ("dpad_right", 22),
    ("dpad_center", 23),
    ("volume_up", 24),
    ("volume_down", 25),
    ("comma", 55),
    ("period", 56),
    ("shift_left", 59),
    ("tab", 61),
    ("space", 62),
    ("enter", 66),
    ("del", 67),
    ("menu", 82),
    ("search", 84),
    ("escape", 111),
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub(super) fn is_log(text: &str) -> bool {
    numbered(text).any(|(_, line)| line.starts_with(":Monkey: seed=") || TOUCH.is_match(line) || KEY.is_match(line))
}

pub(super) fn is_script(text: &str) -> bool {
    statements(text).next().is_some_and(|(_, words)| COMMANDS.contains(&words[0]))
}

pub(super) fn parse_log(text: &str) -> Result<Flow, ScriptError> {
    // One `-v` does not print the pauses, which then follow from the command line.
    let throttle =
        THROTTLE.captures(text).and_then(|found| found[1].parse().ok()).filter(|_| !text.contains("\nSleeping for "));
    let (mut timeline, mut clock, mut uptime_offset) = (Timeline::default(), 0_u64, None);
    let (mut packages, mut crash) = (Vec::new(), None);
    let number_after = |content: &str, words: &str| {
        content.split_once(words)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok().map(u64::from)
    };
    for (line, content) in numbered(text) {
        let mut has_ended = false;
        if let Some(touch) = TOUCH.captures(content) {
            let pointer = |found: regex::Captures| {
                Some((found[1].parse().ok()?, (coordinate(&found[2])?, coordinate(&found[3])?)))
            };
            let fingers: Option<Vec<_>> = POINTER.captures_iter(content).map(pointer).collect();
            let mut fingers = fingers.ok_or_else(|| ScriptError::new(line, "this is not a point"))?;
            // An excerpt may begin within a gesture.
            if &touch[1] == "DOWN" || timeline.is_touching() {
                if &touch[1] == "DOWN" {
                    timeline.fingers(&[]);
                }
                timeline.at(line, clock).fingers(&fingers);
                let lifted = touch.get(2).and_then(|id| id.as_str().parse::<i64>().ok());
                has_ended = matches!(&touch[1], "UP" | "CANCEL");
                fingers.retain(|finger| !has_ended && (&touch[1] != "POINTER_UP" || Some(finger.0) != lifted));
                timeline.fingers(&fingers);
            }
        } else if let Some(key) = KEY.captures(content) {
            timeline.at(line, clock).key(key[2].parse().unwrap_or(0), &key[1] == "DOWN");
            has_ended = &key[1] == "UP";
        } else if content.starts_with(":Switch: ") {
            timeline.at(line, clock).op(Op::System(SystemAction::Launch(Launch::default())));
            has_ended = true;
        } else if let Some(degree) = number_after(content, ":Sending rotation degree=") {
            timeline
                .at(line, clock)
                .op(Op::System(SystemAction::Rotate { landscape: matches!(degree, 1 | 3 | 90 | 270) }));
            has_ended = true;
        } else if let Some(pause) = number_after(content, "Sleeping for ") {
            clock += pause;
        } else if let Some(uptime) = number_after(content, "system_uptime:") {
            // Sending takes time too, which only these marks tell.
            clock = clock.max(uptime.saturating_sub(*uptime_offset.get_or_insert(uptime.saturating_sub(clock))));
        } else if let Some(package) = content.strip_prefix(":AllowPackage: ") {
            packages.push(package.to_owned());
        } else if content.starts_with(":Sending ") {
            timeline.leave_out("trackball, flip and other events that a touch screen does not have", line);
        } else if content.starts_with("// CRASH: ") || content.starts_with("// NOT RESPONDING: ") {
            crash = Some(read_crash(text.lines().skip(line - 1).map(str::trim)));
            break;
        } else if content.starts_with("Events injected:") {
            break;
        }
        clock += if has_ended { throttle.unwrap_or(0) } else { 0 };
    }
    let mut flow = timeline.finish(None);
    flow.notes.push("points are pixels of the screen that the monkey ran on".to_owned());
    if !text.contains("(ACTION_DOWN): ") || !text.contains(":Sending Key") {
        flow.notes.push("a log made with one -v lacks keys and the paths of swipes; use -v -v".to_owned());
    }
    Ok(Flow { app_id: packages.pop().filter(|_| packages.is_empty()), crash, ..flow })
}

fn read_crash<'a>(mut lines: impl Iterator<Item = &'a str>) -> Crash {
    let is_anr = lines.next().is_some_and(|first| first.contains("NOT RESPONDING"));
    let lines: Vec<&str> = lines.map_while(|line| line.strip_prefix("// ").filter(|_| !is_anr)).collect();
    let field = |name: &str| lines.iter().find_map(|line| line.strip_prefix(name));
    let is_field = |line: &&&str| ["Short Msg: ", "Long Msg: ", "Build "].iter().any(|name| line.starts_with(name));
    Crash {
        exception: field("Short Msg: ").unwrap_or(if is_anr { "ANR" } else { "unknown" }).to_owned(),
        message: field("Long Msg: ").and_then(|long| Some(long.split_once(": ")?.1.to_owned())),
        thread: String::new(),
        stack: lines.iter().filter(|line| !is_field(line)).copied().collect::<Vec<_>>().join("\n"),
    }
}

fn coordinate(word: &str) -> Option<f32> {
    word.parse().ok().filter(|value: &f32| value.is_finite())
}

fn statements(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let code = numbered(text).filter(|(_, content)| !content.is_empty() && !content.starts_with('#'));
    code.map(|(line, content)| (line, content.split_whitespace().collect()))
}

pub(super) fn parse_script(text: &str) -> Result<Flow, ScriptError> {
    let (mut timeline, mut clock) = (Timeline::default(), 0_u64);
    for (line, words) in statements(text) {
        let mistake = || ScriptError::new(line, format!("{} is not a monkey command", quote(&words.join(" "))));
        let finger = |x, y| coordinate(x).zip(coordinate(y)).map(|point| [(0, point)]).ok_or_else(mistake);
        let timeline = timeline.at(line, clock);
        match words[..] {
            ["touch", "down" | "move", x, y] => timeline.fingers(&finger(x, y)?),
            ["touch", "up", x, y] | ["tap", x, y] => {
                timeline.fingers(&finger(x, y)?);
                timeline.fingers(&[]);
            }
            ["key", way @ ("down" | "up"), name] => timeline.key(key_code(name).ok_or_else(mistake)?, way == "down"),
            ["press", name] => {
                let code = key_code(name).ok_or_else(mistake)?;
                timeline.key(code, true);
                timeline.key(code, false);
            }
            ["type", ref typed @ ..] => timeline.op(Op::Type { text: typed.join(" ").trim_matches('"').to_owned() }),
            ["sleep", pause] => clock += u64::from(pause.parse::<u32>().map_err(|_| mistake())?),
            ["trackball" | "flip" | "wake", ..] => timeline.leave_out("trackball, flip and wake commands", line),
            ["quit" | "done"] => break,
            _ => return Err(mistake()),
        }
    }
    Ok(timeline.finish(None))
}

/// Reads a key as the monkey does: a number is the code itself, and a name may lack its `KEYCODE_`.
fn key_code(word: &str) -> Option<i32> {
    let lower = word.to_lowercase();
    let name = lower.strip_prefix("keycode_").unwrap_or(&lower);
    word.parse().ok().or(match *name.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(i32::from(digit - b'0') + 7),
        [letter @ b'a'..=b'z'] => Some(i32::from(letter - b'a') + 29),
        _ => KEY_NAMES.iter().find(|key| key.0 == name).map(|key| key.1),
    })
}
