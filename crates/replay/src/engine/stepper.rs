//! Gives each step its time, has it done, and waits for its effect.

use std::collections::HashMap;
use std::rc::Rc;

use retake_device::Until;
use retake_recording::step::{GestureKind, SystemAct};
use retake_recording::world::Ignored;
use retake_recording::{Action, BlobId, Check, Recording, RecordingError, Role, Step, Target, Tree, UserPattern};

use super::fidelity;
use crate::judge::{self, Change, Facts, Likeness};
use crate::options::{Pace, ReplayOptions};
use crate::perform::{Doing, Task};
use crate::player::Player;
use crate::reveal::scroll;
use crate::session::{Going, PATIENCE, QUICK, Session, Stop};

/// On a real clock, finding a target takes time, so it begins this many milliseconds before the step.
const LEAD: u64 = 100;

/// A recorded screen, and the live one at the same point.
type Pair = (Rc<Facts>, Rc<Facts>);

pub(super) struct Stepper<'a> {
    recording: &'a Recording,
    pace: Pace,
    user_patterns: &'a [UserPattern],
    ignored: &'a [Ignored],
    /// Whether steps must have their effects, and checks must hold.
    judges: bool,
    same_font: bool,
    translated: bool,
    player: Player,
    /// The device's time at the first step.
    origin: Option<u64>,
    /// A moment of the recording, and the device's time for it. Later steps keep their distance from it.
    anchor: (u64, u64),
    /// The screens before a quick sequence, whose effect is judged as one when it ends.
    unjudged: Option<Pair>,
    /// How each activity looked when it was last left.
    visits: HashMap<String, Pair>,
    /// The live screens that the replay left where the recording stayed, as it does with two panes.
    left_behind: Vec<Rc<Tree>>,
    has_drifted: bool,
    was_performed: bool,
    loaded: Option<(BlobId, Rc<Facts>)>,
}

impl<'a> Stepper<'a> {
    pub fn new(recording: &'a Recording, options: &'a ReplayOptions, session: &Session, judges: bool) -> Self {
        let (recorded, live) = (recording.header.device.as_ref(), session.device.profile());
        Self {
            recording,
            judges,
            pace: options.pace,
            user_patterns: &options.patterns,
            ignored: &options.ignore,
            same_font: recorded.is_none_or(|recorded| recorded.font_scale == live.font_scale),
            translated: recorded.is_some_and(|recorded| !recorded.locale.eq_ignore_ascii_case(&live.locale)),
            player: Player::new(options),
            origin: None,
            anchor: (0, session.now()),
            unjudged: None,
            visits: HashMap::new(),
            left_behind: Vec::new(),
            has_drifted: false,
            was_performed: false,
            loaded: None,
        }
    }

    pub fn elapsed(&self, time: u64) -> u64 {
        time.saturating_sub(self.origin.unwrap_or(time))
    }

    /// Whether the latest step got as far as giving its input.
    pub fn was_performed(&self) -> bool {
        self.was_performed
    }

    /// The next input follows this step's before the screen can settle.
    pub fn is_hurried(&self, index: usize) -> bool {
        let is_input = |step: &Step| !matches!(step.action, Action::Check(_) | Action::Command(_) | Action::System(_));
        let (step, next) = (&self.recording.steps[index], self.recording.steps.get(index + 1));
        is_input(step) && next.is_some_and(|next| is_input(next) && next.at.saturating_sub(step.end()) < QUICK)
    }

    /// Gives how the screen then differs from the recorded one, if there is one.
    pub fn step(&mut self, session: &mut Session, index: usize, doing: &mut Doing) -> Going<Option<Vec<String>>> {
        let step = &self.recording.steps[index];
        self.was_performed = false;
        session.is_impatient = index + 1 == self.recording.steps.len()
            && self.recording.crash.as_ref().is_some_and(|end| end.crash.exception == "ANR");
        session.uncued = (!matches!(step.action, Action::Check(_))).then_some(index);

        if !self.judges && matches!(step.action, Action::Check(_)) {
            doing.skipped = Some("the order of events is flipped".to_owned());
            return Ok(None);
        }
        if let Action::Command(command) = &step.action {
            let next = self
                .recording
                .steps
                .get(index + 1)
                .and_then(|next| if let Action::Command(next) = &next.action { next.at } else { None });
            self.origin.get_or_insert(session.now());
            let played = self.player.play(session, command, next);
            (self.anchor, doing.target) = ((step.at, session.now()), self.player.target);
            doing.skipped = played?;
            return Ok(None);
        }
        let due = self.keeps_time(index).then(|| self.device_time(step.at));
        let is_ahead = !session.is_simulated() && step.target.is_some() && !matches!(step.action, Action::Check(_));
        session.due = due.filter(|_| is_ahead);
        due.map(|due| session.wait_until(due.saturating_sub(if is_ahead { LEAD } else { 0 }))).transpose()?;

        let before = step.before.map(|id| self.load(session, id)).transpose()?;
        let after = step.after.map(|after| self.load(session, after.screen)).transpose()?;
        let likeness = match before.as_ref().filter(|_| index > 0) {
            Some(before) => self.likeness(step, &before.tree, &session.latest),
            None => Likeness::default(),
        };
        let is_unseen =
            before.as_deref().zip(after.as_deref()).is_some_and(|(before, after)| Change { before, after }.is_empty());
        // A toast that goes changes pixels too.
        let is_under_toast = before.as_ref().zip(step.target.as_ref()).is_some_and(|(before, target)| {
            before.tree.toast_nodes().any(|at| before.tree[at].bounds.intersection(target.on_display()).is_some())
        });
        doing.wants_frame = self.judges && is_unseen && !is_under_toast && self.changed_pixels(index);
        let (strings, next) = (self.strings_of_check(session, index)?, self.next_target(session, index)?);
        // A recording may have been made without knowing of a secret that this replay is given.
        let mut redacted = step.clone();
        redacted.target.iter_mut().for_each(|it| it.identity.change_texts(&|text| session.redactor().label(text)));
        let task = Task {
            step: &redacted,
            before: before.as_deref(),
            after: after.as_deref(),
            likeness,
            display: self
                .recording
                .header
                .device
                .as_ref()
                .map(|device| [0, 0, device.width as i32, device.height as i32].into()),
            patience: PATIENCE + self.device_time(step.at).saturating_sub(session.now()),
            strings: &strings,
            left_behind: &self.left_behind,
            next: next.as_ref().map(|(target, screen)| (*target, &*screen.tree)),
            has_drifted: self.has_drifted,
            user_patterns: self.user_patterns,
        };
        let arrived_at = Rc::clone(&session.latest);
        let performed = task.perform(session, doing);
        self.origin.get_or_insert(session.now());
        performed?;
        session.cue()?;
        self.was_performed = true;
        let began = doing.began.as_ref().map_or(session.now(), |began| began.0);
        // On a real clock, being a little late for each step must not add up.
        self.anchor = (step.at, due.filter(|due| !session.is_simulated() && began < due + LEAD).unwrap_or(began));
        self.has_drifted |= !session.adaptations.is_empty() || doing.skipped.is_some();

        if let (Some(before), Some((_, live))) = (before, &doing.began) {
            let pair = (before, Rc::new(Facts::new(Rc::clone(live))));
            self.visits.extend(pair.0.tree.activity.clone().map(|activity| (activity, pair.clone())));
            self.unjudged.get_or_insert(pair);
        }
        if self.is_hurried(index) {
            return Ok(None);
        }
        let patience = self.await_effect(session, step)?;
        let earlier = self.unjudged.take();

        let Some(after) = after.filter(|_| self.judges) else { return Ok(None) };
        if doing.skipped.is_none() {
            self.verify(session, step, earlier, &after, patience)?;
            self.verify_pixels(session, doing)?;
        }
        if index + 1 == self.recording.steps.len() {
            let last = |live: &Facts| judge::corresponds(&after, live, self.likeness(step, &after.tree, &live.tree));
            demand(session, PATIENCE, last).map_err(|stop| prefixed(stop, "the last screen does not correspond"))?;
        }
        let live = Facts::new(session.look()?);
        self.note_departure(doing.began.iter().map(|began| &began.1).chain([&arrived_at]), &after, &live);
        Ok(Some(self.differences(index, &after, &live)))
    }

    pub fn differences(&self, index: usize, recorded: &Facts, live: &Facts) -> Vec<String> {
        let likeness = self.likeness(&self.recording.steps[index], &recorded.tree, &live.tree);
        fidelity::of_screens(recorded, live, likeness, self.ignored)
    }

    /// Lets the time pass in which the recording crashed, and some more.
    pub fn await_crash(&self, session: &mut Session) -> Going<()> {
        match &self.recording.crash {
            Some(crash) => session.wait_until(self.device_time(crash.at).max(session.now()) + PATIENCE),
            None => Ok(()),
        }
    }

    /// Keeps the screen that the replay has just left, if the recording still shows what was on it.
    fn note_departure<'t>(&mut self, mut passed: impl Iterator<Item = &'t Rc<Tree>>, after: &Facts, live: &Facts) {
        if after.tree.width == live.tree.width {
            return self.left_behind.clear();
        }
        let is_left = |tree: &Rc<Tree>| {
            let screen = Facts::new(Rc::clone(tree));
            judge::is_part_of(&screen, after) && !judge::is_part_of(&screen, live)
        };
        let left = passed.find(|tree| is_left(tree));
        self.left_behind
            .retain(|earlier| left.is_none_or(|left| left.activity != earlier.activity) && is_left(earlier));
        self.left_behind.extend(left.cloned());
    }

    fn next_target(&mut self, session: &Session, index: usize) -> Going<Option<(&'a Target, Rc<Facts>)>> {
        let is_passive = |step: &&Step| match &step.action {
            Action::Gesture(gesture) => gesture.kind == GestureKind::Scroll,
            action => matches!(action, Action::Check(_)),
        };
        let next = self.recording.steps[index + 1..].iter().find(|step| !is_passive(step));
        let next = next.and_then(|step| step.target.as_ref().zip(step.before));
        next.map(|(target, screen)| Ok((target, self.load(session, screen)?))).transpose()
    }

    /// Makes all later steps so much later.
    pub fn put_off(&mut self, by: u64) {
        self.anchor.1 = self.anchor.1.saturating_add(by);
    }

    pub fn device_time(&self, recorded: u64) -> u64 {
        self.anchor.1.saturating_add(recorded.saturating_sub(self.anchor.0))
    }

    /// Even a fast replay must not hurry a quick sequence, turn two taps into a double tap, or look too early
    /// for what must not come.
    fn keeps_time(&self, index: usize) -> bool {
        let (steps, Some(earlier)) = (&self.recording.steps, index.checked_sub(1)) else { return false };
        let [target, earlier_target] =
            [index, earlier].map(|index| steps[index].target.as_ref().map(|target| &target.identity));
        let are_gestures = steps[earlier..=index].iter().all(|step| matches!(step.action, Action::Gesture(_)));
        self.pace == Pace::Recorded
            || self.is_hurried(earlier)
            || matches!(steps[index].action, Action::Check(Check::NotVisible(_)))
            || (are_gestures && target == earlier_target)
    }

    /// Waits for as long as the recording did before it looked. Gives how much longer the effect may take.
    fn await_effect(&self, session: &mut Session, step: &Step) -> Going<u64> {
        let is_scroll = matches!(&step.action, Action::Gesture(gesture) if gesture.kind == GestureKind::Scroll);
        let due = step.after.map(|after| self.device_time(after.at));
        match (self.pace, due) {
            _ if matches!(step.action, Action::Check(_)) => {}
            (Pace::Recorded, Some(due)) => session.wait_until(due)?,
            (Pace::Fast, Some(_)) => session.advance(Until::Settled { quiet: 50, limit: 500 })?,
            (_, None) => session.settle().map(drop)?,
        }
        if is_scroll {
            session.advance(Until::Settled { quiet: 50, limit: PATIENCE })?;
        }
        Ok(PATIENCE + due.unwrap_or(0).saturating_sub(session.now()))
    }

    fn verify(
        &mut self,
        session: &mut Session,
        step: &Step,
        earlier: Option<Pair>,
        after: &Facts,
        patience: u64,
    ) -> Going<()> {
        let own_screen = step.before.map(|id| self.load(session, id)).transpose()?;
        let ticks = step.target.as_ref().zip(own_screen).is_some_and(|(target, screen)| {
            screen.tree.subtree(target.node).any(|at| screen.tree[at].checked.is_some())
        });
        let likeness = |live: &Facts| self.likeness(step, &after.tree, &live.tree);
        let no_effect = |stop| prefixed(stop, "it did not have its recorded effect");
        match (&step.action, &earlier) {
            (Action::Check(_) | Action::HideKeyboard, _) => Ok(()),
            (Action::System(SystemAct::Launch(_)), _) => demand(session, patience, |live| {
                if live.tree.activity == after.tree.activity {
                    Ok(())
                } else {
                    judge::corresponds(after, live, likeness(live))
                }
            }),
            (Action::System(_), _) => demand(session, patience, |live| judge::corresponds(after, live, likeness(live))),
            (Action::Gesture(gesture), Some((before, live_before))) if gesture.kind == GestureKind::Scroll => {
                let is_stuck = scroll::has_moved(&before.tree, &after.tree)
                    && !scroll::has_moved(&live_before.tree, &*session.look()?);
                self.has_drifted |= !session.is_simulated();
                if is_stuck { Err(no_effect(Stop::Diverged("nothing moved".to_owned()))) } else { Ok(()) }
            }
            (_, Some((before, live_before))) => {
                // Coming back to an activity, what changed in it meanwhile is part of the effect.
                let has_returned = before.tree.activity != after.tree.activity;
                let visit = after.tree.activity.as_ref().and_then(|activity| self.visits.get(activity));
                let visit = visit.filter(|(then, _)| has_returned && Change { before: then, after }.is_in_place());
                let effect = |live: &Facts| {
                    let likeness = likeness(live);
                    if ticks {
                        judge::same_choice(Change { before, after }, &live.tree)?;
                    }
                    judge::judge(Change { before, after }, Change { before: live_before, after: live }, likeness)?;
                    visit.filter(|(_, live_then)| live_then.tree.activity == live.tree.activity).map_or(
                        Ok(()),
                        |(then, live_then)| {
                            judge::judge(
                                Change { before: then, after },
                                Change { before: live_then, after: live },
                                likeness,
                            )
                        },
                    )
                };
                demand(session, patience, effect).map_err(no_effect)
            }
            (_, None) => Ok(()),
        }
    }

    /// Whether the step changed what a view that draws itself showed in the recording.
    fn changed_pixels(&self, index: usize) -> bool {
        let step = &self.recording.steps[index];
        let frame = |index: usize| self.recording.frame_after(index);
        let is_drawn = |role| matches!(role, Role::View | Role::Surface | Role::Image);
        let Some(target) = step.target.as_ref().filter(|target| is_drawn(target.identity.role) && index > 0) else {
            return false;
        };
        matches!(step.action, Action::Gesture(_))
            && frame(index - 1)
                .zip(frame(index))
                .is_some_and(|(before, after)| judge::differs_within(&before, &after, target.on_display()))
    }

    fn verify_pixels(&self, session: &mut Session, doing: &Doing) -> Going<()> {
        let Some((before, area)) = doing.frame.as_ref().zip(doing.target) else { return Ok(()) };
        for pause in [0, 500, PATIENCE] {
            session.wait(pause)?;
            if session.frame()?.is_some_and(|after| judge::differs_within(before, &after, area)) {
                return Ok(());
            }
        }
        Err(Stop::Diverged("it did not have its recorded effect: nothing was drawn".to_owned()))
    }

    /// In another language: the string resources behind the text that a check names, on the nearest screen that has it.
    fn strings_of_check(&mut self, session: &Session, index: usize) -> Going<Vec<String>> {
        let steps = &self.recording.steps;
        let Action::Check(check) = &steps[index].action else { return Ok(Vec::new()) };
        if !self.translated || check.selector().text.is_none() {
            return Ok(Vec::new());
        }
        let selector = retake_recording::Selector { text: check.selector().text.clone(), ..Default::default() };
        let nearest_first = steps[..=index].iter().rev().chain(&steps[index + 1..]);
        let reach = if matches!(check, Check::Visible(_)) { 1 } else { steps.len() };
        for id in nearest_first.take(reach).filter_map(|step| step.before) {
            let tree = Rc::clone(&self.load(session, id)?.tree);
            let found = selector.find_anywhere(&tree).into_iter().chain(selector.find_with_toasts(&tree));
            let strings: Vec<String> = found.flat_map(|at| tree[at].strings.clone()).collect();
            if !strings.is_empty() {
                return Ok(strings);
            }
        }
        Ok(Vec::new())
    }

    fn likeness(&self, step: &Step, recorded: &Tree, live: &Tree) -> Likeness {
        let is_drag = |kind| matches!(kind, GestureKind::Drag | GestureKind::MultiTouch);
        let is_by_position = match (&step.action, &step.target) {
            (Action::Gesture(gesture), Some(target)) => {
                is_drag(gesture.kind) || crate::gesture::aim(gesture, target).exact
            }
            _ => false,
        };
        let numbers_may_differ = is_by_position && (recorded.width, recorded.height) != (live.width, live.height);
        Likeness { numbers_may_differ, ..Likeness::new(recorded, live, self.same_font, self.translated) }
    }

    pub fn load(&mut self, session: &Session, id: BlobId) -> Going<Rc<Facts>> {
        if let Some((_, facts)) = self.loaded.as_ref().filter(|loaded| loaded.0 == id) {
            return Ok(Rc::clone(facts));
        }
        let mut screen = self.recording.screen(id)?;
        session.redactor().live_screen(&mut screen);
        let tree = Tree::new(screen).map_err(|error| RecordingError::Damaged(error.to_string()))?;
        Ok(Rc::clone(&self.loaded.insert((id, Rc::new(Facts::new(Rc::new(tree))))).1))
    }
}

/// Waits until `test` has nothing to say against the screen.
fn demand(session: &mut Session, patience: u64, test: impl Fn(&Facts) -> Result<(), String>) -> Going<()> {
    let mut latest = None;
    let passed =
        session.poll(patience, |tree| test(&Facts::new(Rc::clone(tree))).map_err(|why| latest = Some(why)).ok())?;
    passed.ok_or_else(|| Stop::Diverged(latest.unwrap_or_default()))
}

fn prefixed(stop: Stop, prefix: &str) -> Stop {
    if let Stop::Diverged(why) = stop { Stop::Diverged(format!("{prefix}: {why}")) } else { stop }
}
