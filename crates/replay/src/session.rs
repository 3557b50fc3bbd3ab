//! One run of an app on a device. Everything passes through here, so this is where secrets are kept out of what
//! is read, and where the log and the journal are written.

use std::io;
use std::sync::Arc;

use retake_device::{
    Act, Capability, Change, Device, DeviceError, Event, Frame, Input, Orientation, Probed, Sight, Theme, TimedInput,
    Until,
};
use retake_privacy::Redactor;
use retake_recording::journal::Observation;
use retake_recording::step::SystemAct;
use retake_recording::world::{AppState, BodyDecoder, Feed, Kind, StreamEvent};
use retake_recording::{Check, Draft, RecordingError, Screen, Secrets, Selector, Tree};
use retake_report::Adaptation;
use retake_verdict::{Outputs, TracedInput};

use crate::unjournaled::UnjournaledEdit;
use crate::witness::{Shot, Witness};
use crate::world::Staging;

/// How long a target or an effect may be late, in milliseconds.
pub(crate) const PATIENCE: u64 = 5000;

/// How long after the last step what the app does still belongs to the run, in milliseconds.
pub const AFTERMATH: u64 = 1000;

/// Longer than the pause within a double tap, and shorter than the blink of a cursor.
pub const QUIET: u64 = 400;
/// A screen that still moves after so many milliseconds is taken as it is.
pub const SETTLE_LIMIT: u64 = 3000;

/// What a device reports waits in memory until a wait ends, so a long one is made of these.
const LONGEST_WAIT: u64 = 2000;

/// Why a run cannot go on.
#[derive(Debug)]
pub enum Stop {
    Diverged(String),
    Device(DeviceError),
}

pub type Going<T> = Result<T, Stop>;

impl From<DeviceError> for Stop {
    fn from(error: DeviceError) -> Self {
        match error {
            DeviceError::Refused(why) => Self::Diverged(why),
            error => Self::Device(error),
        }
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Device(DeviceError::Fault(format!("cannot write a file: {error}")))
    }
}

impl From<RecordingError> for Stop {
    fn from(error: RecordingError) -> Self {
        Self::Device(DeviceError::Fault(error.to_string()))
    }
}

/// One run of an app on a device.
pub struct Session<'a> {
    pub device: &'a mut dyn Device,
    /// While recording, the draft's is used in its place.
    redactor: Redactor,
    /// Present while replaying.
    pub(crate) witness: Option<Witness>,
    /// Present while recording.
    pub draft: Option<Draft>,
    /// Absent on a device that has no streams.
    pub staging: Option<Staging>,
    /// The step that is under way, until the device has been told that it begins.
    pub uncued: Option<usize>,
    /// When that step is to begin, if its target is looked for ahead of time.
    pub due: Option<u64>,
    /// What has been done in this step that the step did not ask for.
    pub adaptations: Vec<Adaptation>,
    /// Each input is followed at once by a touch that does nothing. Android notices that an app hangs only when input
    /// waits for it, and that input is never recorded.
    pub is_impatient: bool,
    /// The inputs that are given now only serve to reach a target.
    pub(crate) is_speculating: bool,
    /// All that the app has given out so far.
    pub(crate) outputs: Outputs,
    /// Decodes the requests of a run that is being recorded.
    requests: BodyDecoder,
    /// What the probes have reported.
    pub probed: Vec<Probed>,
    /// The screen that was read last.
    pub latest: Arc<Tree>,
    /// Nothing has happened on the device since `latest` was read.
    is_current: bool,
    /// The app has ended its own process.
    exited: bool,
    /// A step has ended it.
    is_killed: bool,
    unjournaled: Option<UnjournaledEdit>,
}

impl<'a> Session<'a> {
    pub fn new(device: &'a mut dyn Device, secrets: Secrets) -> Self {
        let (witness, draft, staging, uncued, due, adaptations, probed, latest) = Default::default();
        Self {
            device,
            redactor: Redactor::new(secrets),
            unjournaled: None,
            witness,
            draft,
            staging,
            uncued,
            due,
            adaptations,
            probed,
            latest,
            is_current: false,
            exited: false,
            is_killed: false,
            is_impatient: false,
            is_speculating: false,
            outputs: Outputs::default(),
            requests: BodyDecoder::default(),
        }
    }

    pub fn redactor(&self) -> &Redactor {
        self.draft.as_ref().map_or(&self.redactor, |draft| &draft.redactor)
    }

    pub fn redactor_mut(&mut self) -> &mut Redactor {
        self.draft.as_mut().map_or(&mut self.redactor, |draft| &mut draft.redactor)
    }

    /// The selector as it must be to find what it names on a redacted screen. One that finds it already stays.
    pub fn redacted(&self, selector: &Selector) -> Selector {
        let redacted = selector.with_texts(&|text| self.redactor().label(text));
        let stays = redacted != *selector && !selector.find_anywhere(&self.latest).is_empty();
        if stays { selector.clone() } else { redacted }
    }

    pub fn redacted_check(&self, check: &Check) -> Check {
        match check {
            Check::Visible(selector) => Check::Visible(self.redacted(selector)),
            Check::NotVisible(selector) => Check::NotVisible(self.redacted(selector)),
        }
    }

    pub fn now(&self) -> u64 {
        self.device.now()
    }

    pub fn is_simulated(&self) -> bool {
        self.device.supports(Capability::SimulatedTime)
    }

    /// Whether the app's process has neither ended nor been ended.
    pub fn is_running(&self) -> bool {
        !self.exited && !self.is_killed
    }

    pub fn adapt(&mut self, kind: &str, description: String) {
        if self.adaptations.last().is_none_or(|last| last.description != description) {
            self.adaptations.push(Adaptation { kind: kind.to_owned(), description });
        }
    }

    /// An app that has ended its process shows an empty screen.
    pub fn look(&mut self) -> Going<Arc<Tree>> {
        if !(self.is_current && self.is_simulated()) {
            let screen = self.call(|device| device.screen())?.unwrap_or_default();
            self.see(screen)?;
        }
        Ok(Arc::clone(&self.latest))
    }

    /// The sight's screen becomes `latest`, and while recording the outcome of the latest step.
    pub fn rest(&mut self, act: &Act) -> Going<Sight> {
        let mut sight = self.call(|device| device.act(act))?.unwrap_or_default();
        self.see(std::mem::take(&mut sight.screen))?;
        self.draft.is_some().then(|| self.mark()).transpose()?;
        Ok(sight)
    }

    fn see(&mut self, mut screen: Screen) -> Going<()> {
        self.redactor_mut().learn_screen(&screen);
        self.redactor().live_screen(&mut screen);
        self.latest = Arc::new(Tree::new(screen).map_err(|error| DeviceError::Fault(error.to_string()))?);
        self.is_current = true;
        self.witness.iter_mut().for_each(|witness| witness.entries.note_screen(&self.latest));
        Ok(())
    }

    pub fn frame(&mut self) -> Going<Option<Frame>> {
        let was_current = self.is_current;
        let frame = self.call(|device| device.frame())?;
        self.is_current = was_current && frame.is_some();
        Ok(frame)
    }

    /// A frame that may be stored, with its sides divided by `shrink`.
    pub fn small_frame(&mut self, shrink: u32) -> Going<Option<Frame>> {
        if !self.redactor().has_learnt() && self.redactor().secrets().is_empty() {
            return self.preview(shrink);
        }
        let (tree, mut frame) = (self.look()?, self.frame()?);
        frame.iter_mut().for_each(|frame| self.redactor().frame(frame, &tree));
        Ok(frame.map(|frame| frame.within(frame.width().max(frame.height()).div_ceil(shrink))))
    }

    /// A frame for the person who is recording, with nothing covered.
    pub fn preview(&mut self, shrink: u32) -> Going<Option<Frame>> {
        self.call(|device| device.preview(shrink))
    }

    /// Placeholders in text become their secrets here, and nowhere earlier.
    pub fn send(&mut self, mut batch: Vec<TimedInput>) -> Going<()> {
        if self.exited || self.is_killed {
            return Err(Stop::Diverged(
                if self.is_killed { "the app is not running" } else { "the app has ended its own process" }.to_owned(),
            ));
        }
        self.trace_input(describe(&batch))?;
        self.note_input(&batch)?;
        for timed in &mut batch {
            if let Input::Type { text } | Input::SetText { text } = &mut timed.input {
                *text = self.redactor_mut().reveal(text);
            }
        }
        if self.is_impatient {
            batch.extend(retake_adapt::finger::brush(
                self.latest.display().center(),
                batch.last().map_or(0, |last| last.after),
            ));
        }
        self.call(|device| device.send(&batch)).map(drop)
    }

    fn trace_input(&mut self, what: String) -> Going<()> {
        if !self.is_speculating {
            self.end_speculation()?;
        }
        let (at_ms, is_speculative) = (self.now(), self.is_speculating);
        if let Some(witness) = &mut self.witness {
            witness.timeline.is_speculating = is_speculative;
            witness.inputs.push(TracedInput { at_ms, what, is_speculative });
        }
        Ok(())
    }

    /// Notes what speculative moves have stored, before anything else can.
    pub(crate) fn end_speculation(&mut self) -> Going<()> {
        self.is_speculating = false;
        if self.witness.as_ref().is_some_and(|witness| witness.timeline.is_speculating) {
            self.read_storage(false)?;
        }
        self.witness.iter_mut().for_each(|witness| witness.timeline.is_speculating = false);
        Ok(())
    }

    fn note_input(&mut self, batch: &[TimedInput]) -> Going<()> {
        let is_edit =
            |input: &&Input| matches!(input, Input::Type { .. } | Input::SetText { .. } | Input::Erase { .. });
        let mut edits = batch.iter().map(|timed| &timed.input).filter(is_edit);
        if let Some(witness) = &mut self.witness {
            let shot = witness.shot.as_ref().filter(|shot| shot.tree.screen() == self.latest.screen());
            witness.entries.note_input(batch, &self.latest, shot.map(|shot| &*shot.frame));
            for edit in edits {
                if let Input::Type { text } | Input::SetText { text } = edit {
                    self.redactor.learn_typed(text);
                    witness.entries.note_text(self.redactor.reported_text(text));
                }
            }
        } else if self.draft.is_some() {
            let edit = edits.next_back().map(|edit| self.look().map(|tree| (edit, tree))).transpose()?;
            self.unjournaled = edit.and_then(|(edit, tree)| UnjournaledEdit::of(edit, self.now(), &tree));
        }
        Ok(())
    }

    /// Gives the input that a step is about, as against one that only prepares for it.
    pub fn act(&mut self, batch: Vec<TimedInput>) -> Going<()> {
        let is_touch = batch.iter().any(|timed| matches!(timed.input, Input::Touch(_)));
        // On a real clock, taking a frame would upset the timing.
        if let Some(witness) =
            self.witness.as_ref().filter(|witness| is_touch && self.is_simulated() && !witness.is_brief)
        {
            if witness.shot.as_ref().is_none_or(|shot| shot.tree.screen() != self.latest.screen()) {
                self.shoot()?;
            }
            self.witness.iter_mut().for_each(|witness| witness.note_touches(&batch));
        }
        self.send(batch)
    }

    /// Has the witness keep the screen as it is now.
    pub fn shoot(&mut self) -> Going<()> {
        let tree = self.look()?;
        // In simulated time a screen is read anew only once something has happened.
        if self.shot().is_some_and(|shot| Arc::ptr_eq(&shot.tree, &tree)) {
            return Ok(());
        }
        if let (Some(mut frame), Some(witness)) = (self.frame()?, &mut self.witness) {
            self.redactor.frame(&mut frame, &tree);
            witness.shot = Some(Shot { frame: Arc::new(frame), tree });
        }
        Ok(())
    }

    /// The latest frame that the witness has kept.
    pub(crate) fn shot(&self) -> Option<&Shot> {
        self.witness.as_ref()?.shot.as_ref()
    }

    pub(crate) fn has_fresh_random(&self) -> bool {
        self.witness.as_ref().is_some_and(|witness| witness.timeline.has_fresh_random)
    }

    pub fn press(&mut self, input: Input) -> Going<()> {
        self.send(vec![TimedInput { after: 0, input }])
    }

    pub fn wait_until(&mut self, time: u64) -> Going<()> {
        for end in (self.now()..time).step_by(LONGEST_WAIT as usize).skip(1).chain((time > self.now()).then_some(time))
        {
            self.advance(Until::Time { time: end })?;
            if self.exited {
                break;
            }
        }
        Ok(())
    }

    pub fn wait(&mut self, duration: u64) -> Going<()> {
        self.wait_until(self.now().saturating_add(duration))
    }

    pub fn advance(&mut self, until: Until) -> Going<()> {
        self.call(|device| device.advance(until)).map(drop)
    }

    /// Waits until the screen is still. While recording, that screen becomes the outcome of the latest step.
    pub fn settle(&mut self) -> Going<Arc<Tree>> {
        self.settle_within(SETTLE_LIMIT)
    }

    pub fn settle_within(&mut self, limit: u64) -> Going<Arc<Tree>> {
        self.advance(Until::Settled { quiet: QUIET, limit: limit.min(SETTLE_LIMIT) })?;
        self.mark()
    }

    /// Asks `test` of the screen, ever less often, until it gives something or `patience` has passed.
    pub fn poll<T>(&mut self, patience: u64, mut test: impl FnMut(&Arc<Tree>) -> Option<T>) -> Going<Option<T>> {
        let (mut left, mut pause) = (patience, 50);
        loop {
            let found = test(&self.look()?);
            if found.is_some() || left == 0 || self.exited {
                return Ok(found);
            }
            self.wait(pause.min(left))?;
            (left, pause) = (left.saturating_sub(pause), (pause * 2).min(500));
        }
    }

    /// Waits until the step under way is due, and tells the device that it begins, unless that is done.
    pub fn cue(&mut self) -> Going<()> {
        self.due.take().map(|due| self.wait_until(due)).transpose()?;
        let cue = self.uncued.take().and_then(|step| self.staging.as_ref()?.cue(step));
        cue.map_or(Ok(()), |cue| self.call(|device| device.cue(&cue)).map(drop))
    }

    /// The running app's data. It keeps its credentials, since it is saved to start from it signed in.
    pub fn save_state(&mut self) -> Going<AppState> {
        let state = self.device.save_state()?.redacted(&Redactor::new(self.redactor().secrets().clone()));
        Ok(state.map_err(|error| DeviceError::Fault(error.to_string()))?)
    }

    pub fn feed(&mut self, feed: Feed) -> Going<()> {
        self.call(|device| device.feed(&feed))?;
        self.staging.iter_mut().for_each(|staging| staging.keep(feed.clone()));
        Ok(())
    }

    /// Has the agent report what the app has stored. On a real clock that would upset the timing, so it waits for the end.
    pub fn read_storage(&mut self, is_last: bool) -> Going<()> {
        if is_last || self.is_simulated() { self.ask_for_storage(is_last) } else { Ok(()) }
    }

    pub(crate) fn ask_for_storage(&mut self, is_last: bool) -> Going<()> {
        let is_asked = self.draft.is_some() || self.witness.as_ref().is_some_and(|witness| witness.reads_storage);
        if is_asked && self.staging.is_some() && self.is_running() {
            let was_current = self.is_current;
            let fed = self.call(|device| device.feed(&Feed::Storage { is_last }))?;
            self.is_current = was_current && fed.is_some() && !is_last;
        }
        Ok(())
    }

    pub fn system(&mut self, act: &SystemAct) -> Going<()> {
        self.trace_input(if let SystemAct::Launch(_) = act { "Launch the app".to_owned() } else { act.to_string() })?;
        if let (Some(draft), Some(_)) = (&mut self.draft, &self.staging) {
            draft.stream([StreamEvent::new(self.device.now() as i64, "process", Kind::Act)])?;
        }
        match (act, &mut self.staging) {
            (SystemAct::Launch(_), Some(staging)) => {
                let cue = self.uncued.take().and_then(|step| staging.cue(step));
                self.device.stage(staging.launch(cue))?;
            }
            _ => self.cue()?,
        }
        let change = match act {
            SystemAct::Launch(launch) => {
                let launch = retake_device::Launch {
                    stop: launch.stop,
                    clear_data: launch.clear_data,
                    record: self.draft.is_some(),
                    link: launch.link.as_deref().map(|link| self.redactor_mut().reveal(link)),
                    deny_permissions: launch.deny_permissions,
                };
                (self.exited, self.is_killed) = (false, false);
                let result = self.call(|device| device.launch(&launch));
                return self.note_system(act, result);
            }
            SystemAct::Rotate { landscape: true } => Change::Rotate { orientation: Orientation::Landscape },
            SystemAct::Rotate { landscape: false } => Change::Rotate { orientation: Orientation::Portrait },
            &SystemAct::Fold { folded } => Change::Fold { folded },
            &SystemAct::Theme { dark } => Change::Theme { theme: if dark { Theme::Dark } else { Theme::Light } },
            SystemAct::Home => Change::Home,
            SystemAct::KillProcess => Change::KillProcess,
            SystemAct::Interrupt => Change::Interrupt,
            SystemAct::Broadcast { action } => Change::Broadcast { action: action.clone() },
            &SystemAct::Network { connected } => Change::Network { connected },
            &SystemAct::Storage { mounted } => Change::Storage { mounted },
        };
        let result = self.call(|device| device.configure(&change));
        self.is_killed |= change == Change::KillProcess && result.is_ok();
        self.note_system(act, result)
    }

    /// While recording, adds a check on the latest screen as a step.
    pub fn note_check(&mut self, check: &Check) -> Going<()> {
        if let Some(draft) = &mut self.draft {
            draft.check(self.device.now(), check, &self.latest)?;
            self.mark()?;
        }
        Ok(())
    }

    /// While recording, says that this secret is about to be typed.
    pub fn announce_secret(&mut self, name: &str) {
        self.draft.iter_mut().for_each(|draft| draft.announce_secret(name));
    }

    fn mark(&mut self) -> Going<Arc<Tree>> {
        let tree = self.look()?;
        if self.draft.is_some() {
            let (time, frame) = (self.now(), self.frame()?);
            self.unjournaled = None;
            self.draft.as_mut().map(|draft| draft.settled(time, &tree, frame)).transpose()?;
            self.read_storage(false)?;
        }
        Ok(tree)
    }

    /// An act that crashed the app is a step too.
    fn note_system(&mut self, act: &SystemAct, result: Going<Option<()>>) -> Going<()> {
        if let (Some(draft), Ok(_) | Err(Stop::Device(DeviceError::Crashed(_)))) = (&mut self.draft, &result) {
            draft.system(self.device.now(), act)?;
        }
        result.map(drop)
    }

    /// `None` once the app has ended its own process.
    fn call<T>(&mut self, call: impl FnOnce(&mut dyn Device) -> Result<T, DeviceError>) -> Going<Option<T>> {
        self.is_current = false;
        let (result, mut recorded, mut lines) = (call(self.device), Vec::new(), Vec::new());
        for event in self.device.take_events() {
            match (event, &mut self.witness, &mut self.draft) {
                (Event::Log(line), Some(_), _) => lines.push(line),
                (Event::Journal(entry), _, Some(draft)) => {
                    self.unjournaled.take_if(|_| matches!(entry.observation, Observation::Text { .. }));
                    draft.observe(entry)?;
                }
                (Event::Stream(event), Some(witness), _) => {
                    witness.timeline.note(event, &mut self.outputs, &mut self.redactor);
                }
                (Event::Stream(event), _, draft) => {
                    draft
                        .iter()
                        .for_each(|_| self.outputs.note_recorded(&event, 0, &mut self.requests, &Secrets::default()));
                    recorded.push(event);
                }
                (Event::Gap(gap), Some(witness), _) => witness.note_gap(gap),
                (Event::Probed(probed), ..) => self.probed.push(probed),
                _ => {}
            }
        }
        self.witness.as_mut().map(|witness| witness.log(lines, &mut self.redactor)).transpose()?;
        if let Some(draft) = &mut self.draft {
            let has_died = matches!(result, Err(DeviceError::Crashed(_) | DeviceError::Exited(_)));
            self.unjournaled.take_if(|_| has_died).map(|edit| edit.write(draft)).transpose()?;
            draft.stream(recorded)?;
        }
        match result {
            Ok(value) => Ok(Some(value)),
            Err(DeviceError::Exited(_)) => {
                self.exited = true;
                Ok(None)
            }
            Err(DeviceError::Refused(_)) if self.is_killed => {
                self.exited = true;
                Ok(None)
            }
            Err(DeviceError::Crashed(crash)) => Err(DeviceError::Crashed(crash.redacted(self.redactor())).into()),
            Err(error) => Err(error.into()),
        }
    }
}

/// A batch of input in words that hold nothing of what was typed.
fn describe(batch: &[TimedInput]) -> String {
    let point = |timed: Option<&TimedInput>| match timed.map(|timed| &timed.input) {
        Some(Input::Touch(touch)) => touch.pointers.first().map(|at| format!("{:.0},{:.0}", at.x, at.y)),
        _ => None,
    };
    match (point(batch.first()), point(batch.last()), batch.first().map(|timed| &timed.input)) {
        (Some(from), Some(to), _) if from != to => format!("Drag from {from} to {to}"),
        (Some(at), ..) => format!("Touch {at}"),
        (.., Some(Input::Back)) => "Press Back".to_owned(),
        (.., Some(Input::HideKeyboard)) => "Close the keyboard".to_owned(),
        (.., Some(Input::Key(_) | Input::EditorAction { .. })) => "Press keys".to_owned(),
        _ => "Edit text".to_owned(),
    }
}
