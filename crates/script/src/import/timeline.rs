//! Gathers a log's single touches and keys into gestures and key presses, with their times.

use std::collections::BTreeMap;

use retake_recording::flow::{Command, Flow, Op, SourceLocation};
use retake_recording::journal::{Key, Phase, Pointer, Touch};
use retake_recording::step::{Gesture, SystemAction, Timed};

const KEY_HOME: i32 = 3;
const KEY_BACK: i32 = 4;
/// The most fingers at once, which is Android's limit.
const MAX_FINGERS: u8 = 16;
/// The time between the launch and a log's first event, in milliseconds.
const LEAD_IN: u64 = 1000;
/// The pixels to a density-independent pixel. A log does not say, so this is a usual phone's.
const DENSITY: f32 = 2.625;
const PHONE_WIDTH: f32 = 1080.0;

/// The commands of a log so far, with the fingers and keys that are still down.
#[derive(Default)]
pub(super) struct Timeline {
    commands: Vec<Command>,
    /// The fingers that are down, by the log's own name for each.
    fingers: Vec<(i64, Pointer)>,
    touches: Unfinished<Touch>,
    held: Vec<i32>,
    keys: Unfinished<Key>,
    origin: Option<u64>,
    now: u64,
    line: usize,
    /// What could not be imported, with how often and where first.
    left_out: BTreeMap<&'static str, (usize, usize)>,
}

/// A gesture or a key press that has not ended: its time, its line and its events.
struct Unfinished<T>(u64, usize, Vec<Timed<T>>);

impl<T> Default for Unfinished<T> {
    fn default() -> Self {
        Self(0, 0, Vec::new())
    }
}

impl<T> Unfinished<T> {
    fn push(&mut self, now: u64, line: usize, value: T) {
        if self.2.is_empty() {
            (self.0, self.1) = (now, line);
        }
        self.2.push(Timed { after: now - self.0, value });
    }
}

impl Timeline {
    /// Says where in the log the next events are, and their time in milliseconds from any moment.
    pub fn at(&mut self, line: usize, time: u64) -> &mut Self {
        let since = time.saturating_sub(*self.origin.get_or_insert(time));
        (self.line, self.now) = (line, self.now.max(since.saturating_add(LEAD_IN)));
        self
    }

    pub fn is_touching(&self) -> bool {
        !self.fingers.is_empty()
    }

    /// The fingers that are on the screen now. What changed becomes touches: lifts, then a move, then presses.
    pub fn fingers(&mut self, now: &[(i64, (f32, f32))]) {
        while let Some(place) = self.fingers.iter().position(|(name, _)| now.iter().all(|finger| finger.0 != *name)) {
            self.touch(Phase::Up, self.fingers[place].1.id);
            self.fingers.remove(place);
            if self.fingers.is_empty() {
                let Unfinished(at, line, touches) = std::mem::take(&mut self.touches);
                self.add(at, line, Op::Gesture { gesture: Gesture::from_touches(touches, DENSITY), surface: None });
            }
        }
        let mut has_moved = false;
        for (name, pointer) in &mut self.fingers {
            if let Some(&(_, (x, y))) = now.iter().find(|finger| finger.0 == *name) {
                has_moved |= (pointer.x, pointer.y) != (x, y);
                (pointer.x, pointer.y) = (x, y);
            }
        }
        if has_moved {
            self.touch(Phase::Move, 0);
        }
        for &(name, (x, y)) in now {
            let free = (0..MAX_FINGERS).find(|&id| self.fingers.iter().all(|(_, pointer)| pointer.id != id));
            if let Some(id) = free.filter(|_| self.fingers.iter().all(|finger| finger.0 != name)) {
                self.fingers.push((name, Pointer { id, x, y }));
                self.touch(Phase::Down, id);
            }
        }
    }

    /// A release whose press the log lacks is dropped.
    pub fn key(&mut self, code: i32, down: bool) {
        match code {
            KEY_BACK if down => self.op(Op::Back),
            KEY_HOME if down => self.op(Op::System(SystemAction::Home)),
            _ if down == self.held.contains(&code) => {}
            _ => {
                self.held.retain(|&held| held != code);
                self.held.extend(down.then_some(code));
                self.keys.push(self.now, self.line, Key { code, down, meta: 0 });
                if self.held.is_empty() {
                    let Unfinished(at, line, keys) = std::mem::take(&mut self.keys);
                    self.add(at, line, Op::Keys { keys });
                }
            }
        }
    }

    pub fn op(&mut self, op: Op) {
        self.add(self.now, self.line, op);
    }

    pub fn leave_out(&mut self, what: &'static str, line: usize) {
        self.left_out.entry(what).or_insert((0, line)).0 += 1;
    }

    /// The furthest right and down that any finger went.
    pub fn extent(&self) -> f32 {
        let gestures = self
            .commands
            .iter()
            .filter_map(|c| if let Op::Gesture { gesture, .. } = &c.op { Some(&gesture.touches) } else { None });
        let pointers = gestures.chain([&self.touches.2]).flatten().flat_map(|touch| &touch.value.pointers);
        pointers.map(|pointer| pointer.x.max(pointer.y)).fold(0.0, f32::max)
    }

    /// Returns the flow, releasing whatever is still down. `surface` is the range of the points, if they are not
    /// pixels.
    pub fn finish(mut self, surface: Option<(u32, u32)>) -> Flow {
        self.fingers(&[]);
        for code in self.held.clone() {
            self.key(code, false);
        }
        self.commands.sort_by_key(|command| command.at);
        for command in &mut self.commands {
            if let (Op::Gesture { gesture, surface: its_surface }, Some((width, _))) = (&mut command.op, surface) {
                *gesture =
                    Gesture::from_touches(std::mem::take(&mut gesture.touches), DENSITY * width as f32 / PHONE_WIDTH);
                *its_surface = surface;
            }
        }
        let note = |(what, (count, line))| format!("{what} are left out ({count} in all, from line {line})");
        Flow { commands: self.commands, notes: self.left_out.into_iter().map(note).collect(), ..Flow::default() }
    }

    fn touch(&mut self, phase: Phase, pointer: u8) {
        let pointers = self.fingers.iter().map(|finger| finger.1).collect();
        self.touches.push(self.now, self.line, Touch { phase, pointer, pointers });
    }

    fn add(&mut self, at: u64, line: usize, op: Op) {
        self.commands.push(Command { at: Some(at), ..Command::new(SourceLocation { file: None, line }, op) });
    }
}
