//! What `adb shell getevent` prints, with or without `-l` and `-t`: the kernel's input events.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::numbered;
use super::timeline::Timeline;
use crate::ScriptError;
use retake_recording::flow::Flow;

static EVENT: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:\[ *([0-9]{1,12})\.([0-9]{6})\]\s*)?";
    let event =
        r"(?:(/dev/\S+):\s+)?(EV_[A-Z_]+|[0-9a-f]{4})\s+([A-Z0-9_]+|[0-9a-f]{4})\s+([0-9a-f]{8}|DOWN|UP|REPEAT)";
    Regex::new(&format!(r"^{time}{event}(?:\s+rate [0-9]+)?$")).expect("the pattern is valid")
});

/// An axis, as `getevent -p` or `-lp` describes it.
static AXIS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"([A-Z_]+|[0-9a-f]{4})\s*: value -?[0-9]+, min -?[0-9]+, max ([0-9]+)").expect("the pattern is valid")
});

const SYN: u16 = 0;
const KEY: u16 = 1;
const ABS: u16 = 3;
const SYN_REPORT: u16 = 0;
const SYN_MT_REPORT: u16 = 2;
const BTN_TOUCH: u16 = 0x14a;
const X: u16 = 0;
const Y: u16 = 1;
const MT_SLOT: u16 = 0x2f;
const MT_X: u16 = 0x35;
const MT_Y: u16 = 0x36;
const MT_TRACKING_ID: u16 = 0x39;

const NAMES: [(&str, u16); 12] = [
    ("EV_SYN", SYN),
    ("EV_KEY", KEY),
    ("EV_ABS", ABS),
    ("SYN_REPORT", SYN_REPORT),
    ("SYN_MT_REPORT", SYN_MT_REPORT),
    ("BTN_TOUCH", BTN_TOUCH),
    ("ABS_X", X),
    ("ABS_Y", Y),
    ("ABS_MT_SLOT", MT_SLOT),
    ("ABS_MT_POSITION_X", MT_X),
    ("ABS_MT_POSITION_Y", MT_Y),
    ("ABS_MT_TRACKING_ID", MT_TRACKING_ID),
];

/// The kernel's name and number for each of a phone's keys, and Android's number.
const KEYS: [(&str, u16, i32); 7] = [
    ("KEY_ENTER", 28, 66),
    ("KEY_HOME", 102, 3),
    ("KEY_VOLUMEDOWN", 114, 25),
    ("KEY_VOLUMEUP", 115, 24),
    ("KEY_MENU", 139, 82),
    ("KEY_BACK", 158, 4),
    ("KEY_HOMEPAGE", 172, 3),
];

/// The milliseconds that are assumed between reports, and between gestures, in a log without times.
const REPORT_GAP: u64 = 8;
const GESTURE_GAP: u64 = 1000;
/// The most pixels on a side of a display. An emulator's touch screen counts to 32,767.
const MOST_PIXELS: f32 = 4096.0;
const EMULATOR_RANGE: u32 = 32_768;
const MAX_SLOTS: i32 = 64;

pub(super) fn is_log(text: &str) -> bool {
    numbered(text).any(|(_, line)| EVENT.is_match(line) || AXIS.is_match(line))
}

/// One input device's state. The kernel reports only what has changed.
#[derive(Default)]
struct InputDevice {
    slot: i32,
    /// Protocol B: each slot's contact, if it has one, and its last position.
    slots: BTreeMap<i32, (Option<i64>, (f32, f32))>,
    /// Protocol A: the contacts listed since the last report. Absent on any other panel.
    listed: Option<Vec<(i64, (f32, f32))>>,
    has_new_position: bool,
    /// A panel for one finger.
    single: (f32, f32),
    is_pressed: bool,
    was_touched: bool,
    range: (Option<u32>, Option<u32>),
}

impl InputDevice {
    fn axis(&mut self, code: u16, value: i32) {
        match code {
            X => self.single.0 = value as f32,
            Y => self.single.1 = value as f32,
            MT_SLOT => self.slot = value.clamp(0, MAX_SLOTS),
            MT_TRACKING_ID => self.slots.entry(self.slot).or_default().0 = (value >= 0).then_some(value.into()),
            MT_X => self.slots.entry(self.slot).or_default().1.0 = value as f32,
            MT_Y => self.slots.entry(self.slot).or_default().1.1 = value as f32,
            _ => {}
        }
        self.has_new_position |= matches!(code, MT_X | MT_Y);
    }

    fn end_contact(&mut self) {
        let (listed, (id, position)) = (self.listed.get_or_insert_default(), *self.slots.entry(self.slot).or_default());
        if std::mem::take(&mut self.has_new_position) && listed.len() < MAX_SLOTS as usize {
            listed.push((id.unwrap_or(listed.len() as i64), position));
        }
    }

    fn report(&mut self) -> Vec<(i64, (f32, f32))> {
        let tracked: Vec<_> = self.slots.values().filter_map(|&(id, position)| Some((id?, position))).collect();
        let only = self.slots.values().next().map_or(self.single, |slot| slot.1);
        match &mut self.listed {
            Some(listed) => std::mem::take(listed),
            None if tracked.is_empty() && self.is_pressed && self.slots.len() <= 1 => vec![(-1, only)],
            None => tracked,
        }
    }
}

pub(super) fn parse(text: &str) -> Result<Flow, ScriptError> {
    let (mut timeline, mut panels) = (Timeline::default(), HashMap::<&str, InputDevice>::new());
    let (mut described, mut touched) = ("", None);
    let (mut clock, mut events, mut untimed) = (0, 0, 0);
    for (line, content) in numbered(text) {
        if let Some((_, path)) = content.strip_prefix("add device ").and_then(|rest| rest.split_once(": ")) {
            described = path;
        } else if let Some(axis) = AXIS.captures(content) {
            let (range, size) = (
                &mut panels.entry(described).or_default().range,
                axis[2].parse().ok().map(|max: u32| max.saturating_add(1)),
            );
            match number(&axis[1]) {
                Some(MT_X) => range.0 = size,
                Some(MT_Y) => range.1 = size,
                _ => {}
            }
        }
        let Some(event) = EVENT.captures(content) else { continue };
        let micros = |group| event.get(group)?.as_str().parse::<u64>().ok();
        match micros(1).zip(micros(2)) {
            Some((seconds, micros)) => clock = seconds * 1000 + (micros + 500) / 1000,
            None => untimed += 1,
        }
        events += 1;
        let path = event.get(3).map_or("", |path| path.as_str());
        let panel = panels.entry(path).or_default();
        let value = u32::from_str_radix(&event[6], 16).map_or(i32::from(&event[6] != "UP"), u32::cast_signed);
        match (number(&event[4]), number(&event[5])) {
            (Some(ABS), Some(code)) => panel.axis(code, value),
            (Some(KEY), Some(BTN_TOUCH)) => panel.is_pressed = value != 0,
            (Some(KEY), code) => match KEYS.iter().find(|key| key.0 == &event[5] || Some(key.1) == code) {
                Some(key) => timeline.at(line, clock).key(key.2, value != 0),
                None if value == 0 || event[5].starts_with("BTN_") || code.is_some_and(|code| code >= 0x100) => {}
                None => timeline.leave_out("presses of other keys than a phone's", line),
            },
            (Some(SYN), Some(SYN_MT_REPORT)) => panel.end_contact(),
            (Some(SYN), Some(SYN_REPORT)) => {
                let fingers = panel.report();
                if std::mem::replace(&mut panel.was_touched, !fingers.is_empty()) || !fingers.is_empty() {
                    timeline.at(line, clock).fingers(&fingers);
                    touched = Some(path);
                    clock += if timeline.is_touching() { REPORT_GAP } else { GESTURE_GAP };
                }
            }
            _ => {}
        }
    }
    if events == 0 {
        return Err(ScriptError::new(
            1,
            "this describes input devices and holds no events; capture those with `getevent -lt`",
        ));
    }
    // A log of one device does not name it, so any range that was given is that device's.
    let range = |panel: &InputDevice| panel.range.0.zip(panel.range.1);
    let mut ranges = panels
        .iter()
        .filter(|(path, _)| touched == Some("") || touched == Some(**path))
        .filter_map(|(_, panel)| range(panel));
    let given = ranges.next().filter(|_| ranges.next().is_none());
    let is_emulator = given.is_none() && timeline.extent() > MOST_PIXELS;
    let mut flow = timeline.finish(given.or(is_emulator.then_some((EMULATOR_RANGE, EMULATOR_RANGE))));
    let advice = "put the output of `getevent -lp` before the events to give it";
    let notes = [
        (touched.is_none(), "the log holds no touches".to_owned()),
        (
            untimed > 0,
            format!(
                "the log has no times, so reports are taken to be {REPORT_GAP} ms apart; capture it with `getevent -lt`"
            ),
        ),
        (is_emulator, format!("the touch screen's range is taken to be an emulator's, 0 to 32767; {advice}")),
        (
            touched.is_some() && given.is_none() && !is_emulator,
            format!("the touch screen's range is unknown, so points are taken as pixels; {advice}"),
        ),
    ];
    flow.notes.extend(notes.into_iter().filter(|note| note.0).map(|note| note.1));
    Ok(flow)
}

fn number(word: &str) -> Option<u16> {
    NAMES.iter().find(|name| name.0 == word).map(|name| name.1).or_else(|| u16::from_str_radix(word, 16).ok())
}
