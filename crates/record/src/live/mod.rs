//! Makes a recording of what a person does.

mod pace;
mod password;

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use retake_device::live::{Status, Watcher, Wish};
use retake_device::{Change, Device, Frame, Input, Orientation, Theme};
use retake_recording::journal::{Phase, Pointer, Touch};
use retake_recording::step::{Launch, SystemAct};
use retake_recording::world::Feed;
use retake_recording::{AppIdentity, Check, Selector, StepsSoFar, Tree};

use crate::record::{RecordError, RecordOptions, Recorded, record_with};
use pace::Pace;
use password::Password;
use retake_replay::{Going, QUIET, SETTLE_LIMIT, Session, Stop};

const FRAME: Duration = Duration::from_millis(25);
/// A toast or the keyboard can change the screen without the app drawing.
const LOOK_ANYWAY: Duration = Duration::from_millis(500);
/// Pictures are about this long, in pixels, which is as much as a laptop shows.
const PICTURE_SIDE: i32 = 900;
/// A shorter pause in typing does not begin a new step.
const TYPING_PAUSE: u64 = 1500;

/// Someone who drives a device. When `wishes` closes, the recording ends.
pub struct Person<'a> {
    pub wishes: Receiver<Wish>,
    pub watcher: &'a dyn Watcher,
}

pub fn record_live(
    device: &mut dyn Device,
    app: &AppIdentity,
    person: &Person<'_>,
    options: &RecordOptions,
    out_file: &Path,
) -> Result<Recorded, RecordError> {
    record_with(device, app, options, out_file, |session| {
        let mut live = Live::new(person.watcher);
        let result = live.run(session, &person.wishes);
        live.password.end(session);
        live.report(session).and(result)
    })
}

struct Live<'a> {
    watcher: &'a dyn Watcher,
    status: Status,
    steps: StepsSoFar,
    pace: Pace,
    password: Password,
    fingers: Vec<Pointer>,
    /// When the latest step was last added to, and how long it must rest. Absent once its outcome is recorded.
    unsettled: Option<(u64, u64)>,
    /// The latest picture, with the device's time and the real one.
    shown: Option<(Frame, u64, Instant)>,
}

impl<'a> Live<'a> {
    fn new(watcher: &'a dyn Watcher) -> Self {
        let (status, steps, password, fingers) = Default::default();
        Self {
            watcher,
            status,
            steps,
            pace: Pace::new(0, Instant::now()),
            password,
            fingers,
            unsettled: None,
            shown: None,
        }
    }

    fn run(&mut self, session: &mut Session, wishes: &Receiver<Wish>) -> Going<()> {
        self.system(session, &SystemAct::Launch(Launch::default()))?;
        loop {
            let began = Instant::now();
            session.wait_until(self.pace.tick(session.now(), began, !self.fingers.is_empty()))?;
            self.show(session)?;
            if self.has_come_to_rest(session) {
                self.settle(session)?;
            }
            let first = match wishes.recv_timeout(FRAME.saturating_sub(began.elapsed())) {
                Err(RecvTimeoutError::Disconnected) => Some(Wish::Stop),
                first => first.ok(),
            };
            for wish in first.into_iter().chain(wishes.try_iter()) {
                let is_last = wish == Wish::Stop;
                let refusal = match self.grant(session, wish) {
                    Err(Stop::Diverged(why)) => Some(why),
                    result => result.map(|()| None)?,
                };
                if std::mem::replace(&mut self.status.refusal, refusal) != self.status.refusal {
                    self.watcher.status(&self.status);
                }
                if is_last {
                    return Ok(());
                }
            }
        }
    }

    fn grant(&mut self, session: &mut Session, wish: Wish) -> Going<()> {
        match wish {
            Wish::Input { at, input } => {
                session.wait_until(self.pace.input(at, session.now(), Instant::now()))?;
                self.input(session, input)
            }
            Wish::Change(change) => self.system(session, &act_of(&change)),
            Wish::Open => self.system(session, &SystemAct::Launch(Launch { stop: false, ..Launch::default() })),
            Wish::Check { x, y } => {
                self.end_step(session)?;
                let selector = selector_at(&*session.look()?, x, y);
                let nameless = || Stop::Diverged("nothing there has a text or an id to check".to_owned());
                session.note_check(&Check::Visible(selector.ok_or_else(nameless)?))?;
                self.report(session)
            }
            Wish::Feed { kind, name, value } => {
                let feed =
                    name.map_or_else(|| Feed::of_text(kind, &value), |name| Feed::of_encoded_file(kind, &name, &value));
                session.feed(feed.map_err(|error| Stop::Diverged(format!("that cannot be fed: {error}")))?)
            }
            Wish::Left | Wish::Stop => self.end_step(session),
        }
    }

    fn input(&mut self, session: &mut Session, input: Input) -> Going<()> {
        let is_typing = self.password.follow(session, &input)?;
        if let Input::Touch(Touch { phase, pointer, pointers }) = &input {
            let stays = |finger: &&Pointer| *phase != Phase::Cancel && (*phase != Phase::Up || finger.id != *pointer);
            self.fingers = pointers.iter().filter(stays).copied().collect();
        }
        session.press(input)?;
        self.unsettled = Some((session.now(), if is_typing { TYPING_PAUSE } else { QUIET }));
        Ok(())
    }

    fn system(&mut self, session: &mut Session, act: &SystemAct) -> Going<()> {
        self.end_step(session)?;
        session.system(act)?;
        self.unsettled = Some((session.now(), QUIET));
        self.pace = Pace::new(session.now(), Instant::now());
        session.look()?;
        self.report(session)
    }

    fn has_come_to_rest(&self, session: &Session) -> bool {
        let (now, changed) = (session.now(), session.device.last_change());
        let rests = |(since, rest)| now >= since + SETTLE_LIMIT || (now >= since + rest && now >= changed + QUIET);
        self.fingers.is_empty() && self.unsettled.is_some_and(rests)
    }

    /// Lifts every finger, and lets the screen come to rest at once.
    fn end_step(&mut self, session: &mut Session) -> Going<()> {
        while let Some(finger) = self.fingers.last() {
            self.input(
                session,
                Input::Touch(Touch { phase: Phase::Up, pointer: finger.id, pointers: self.fingers.clone() }),
            )?;
        }
        if self.unsettled.take().is_some() {
            session.settle()?;
            self.pace = Pace::new(session.now(), Instant::now());
        }
        self.report(session)
    }

    fn settle(&mut self, session: &mut Session) -> Going<()> {
        self.unsettled = None;
        session.settle_within(0)?;
        self.report(session)
    }

    fn report(&mut self, session: &Session) -> Going<()> {
        if let Some(draft) = &session.draft {
            self.status.steps = self.steps.read(draft)?.iter().map(ToString::to_string).collect();
        }
        (self.status.width, self.status.height) = (session.latest.width, session.latest.height);
        self.watcher.status(&self.status);
        Ok(())
    }

    fn show(&mut self, session: &mut Session) -> Going<()> {
        let changed = session.device.last_change();
        if self.shown.as_ref().is_some_and(|(_, time, real)| changed < *time && real.elapsed() < LOOK_ANYWAY) {
            return Ok(());
        }
        let shrink = (self.status.width.max(self.status.height) + PICTURE_SIDE / 2) / PICTURE_SIDE;
        if let Some(frame) = session.preview(shrink.unsigned_abs())? {
            if self.shown.as_ref().is_none_or(|(last, ..)| *last != frame) {
                self.watcher.picture(frame.to_png());
            }
            self.shown = Some((frame, session.now(), Instant::now()));
        }
        Ok(())
    }
}

fn act_of(change: &Change) -> SystemAct {
    match *change {
        Change::Rotate { orientation } => SystemAct::Rotate { landscape: orientation == Orientation::Landscape },
        Change::Fold { folded } => SystemAct::Fold { folded },
        Change::Theme { theme } => SystemAct::Theme { dark: theme == Theme::Dark },
        Change::Home => SystemAct::Home,
        Change::KillProcess => SystemAct::KillProcess,
        Change::Interrupt => SystemAct::Interrupt,
        Change::Broadcast { ref action } => SystemAct::Broadcast { action: action.clone() },
        Change::Network { connected } => SystemAct::Network { connected },
        Change::Storage { mounted } => SystemAct::Storage { mounted },
    }
}

/// Names the topmost thing at a point by its words, or failing that by its id.
fn selector_at(tree: &Tree, x: f32, y: f32) -> Option<Selector> {
    let under = || tree.open_nodes().rev().filter(|&at| tree.shown(at).is_some_and(|part| part.contains(x, y)));
    let words =
        under().find_map(|at| tree[at].text.as_deref().filter(|text| !text.trim().is_empty()).or(tree[at].label()));
    let id = || under().filter(|&at| tree.is_leaf(at)).find_map(|at| tree[at].id().or(tree[at].tag.as_deref()));
    let by_id = || id().map(|id| Selector { id: Some(Selector::literal(id)), ..Selector::default() });
    words
        .map(|text| Selector::with_text(&Selector::literal(text)))
        .or_else(by_id)
        .filter(|it| !it.find(tree).is_empty())
}
