//! Replays a recording step by step, and gives the verdict.

mod comparing;
mod control;
mod fidelity;
mod flip;
mod reporter;
mod revision;
mod stepper;

use std::fs::File;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use retake_device::{Capability, Device, DeviceError, FlipPlan, Probed};
use retake_privacy::Redactor;
use retake_recording::journal::Crash;
use retake_recording::world::{AppState, Flip, ScheduleMode};
use retake_recording::{Action, Recording, Secrets, Tree, quote};
use retake_report::{CrashReport, Outcome, ReplayReport, StepReport, StepStatus};

use crate::artifacts::Artifacts;
use crate::comparison::{self, Difference};
use crate::judge::{Facts, is_same_crash};
use crate::options::{Pace, ReplayOptions};
use crate::perform::Doing;
use crate::session::{Going, Session, Stop};
use crate::witness::Witness;
use crate::world::{Staging, Timeline};
pub use control::{OwnDevice, Shift, Unsettled};
pub use flip::{Checkpoint, FlipState};
use reporter::Reporter;
use stepper::Stepper;

const LOG: &str = "app.log";

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// The verdict on a replay that a device ended with this error.
pub fn outcome_of(error: &DeviceError) -> Outcome {
    match error {
        DeviceError::Crashed(_) => Outcome::Crashed,
        DeviceError::Exited(_) | DeviceError::Refused(_) => Outcome::Diverged,
        DeviceError::Unsupported(_) | DeviceError::OverLimit(_) => Outcome::Unsupported,
        DeviceError::Cancelled | DeviceError::Fault(_) => Outcome::Error,
    }
}

/// Replays `recording` on the build that it was made with. Frames, trees and the log go in `out_dir`.
pub fn replay(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    out_dir: &Path,
) -> Result<ReplayReport, Cancelled> {
    Ok(run(device, recording, options, None, out_dir)?.report)
}

/// The same for any build. If it is not the recorded one, all that it does is compared with the recording.
pub fn replay_build(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    out_dir: &Path,
) -> Result<Unsettled, Cancelled> {
    let locale = device.profile().locale.clone();
    Ok(Unsettled { observed: run(device, recording, options, None, out_dir)?, locale })
}

/// Why a recording is replayed, when that is not for a report.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Verdict,
    /// The agent names the points of the schedule, and the app has time to finish its work.
    Trace,
    Flip(&'a Flip),
    /// To learn which differences of another replay recur.
    Control(Shift),
}

/// A replay that kept no files.
pub struct Observed {
    pub report: ReplayReport,
    pub probed: Vec<Probed>,
    pub flip: FlipState,
    /// After a flip's dwell and at its end, as far as it came.
    pub checkpoints: Vec<Checkpoint>,
    /// Those that it was given, and those that it typed in password fields.
    secrets: Secrets,
    differences: Vec<Difference>,
}

impl From<ReplayReport> for Observed {
    fn from(report: ReplayReport) -> Self {
        Self {
            report,
            probed: Vec::new(),
            flip: FlipState::NotReached,
            checkpoints: Vec::new(),
            secrets: Secrets::default(),
            differences: Vec::new(),
        }
    }
}

pub fn observe(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    purpose: Purpose,
) -> Result<Observed, Cancelled> {
    match tempfile::tempdir() {
        Ok(folder) => run(device, recording, options, Some(purpose), folder.path()),
        Err(cause) => {
            Ok(ReplayReport::not_started(&device.profile().name, &recording.name, Outcome::Error, cause.to_string())
                .into())
        }
    }
}

/// The app's data after a replay of `recording`, or the report of that replay if it did not pass.
pub fn state_after(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
) -> Result<Result<AppState, ReplayReport>, DeviceError> {
    let Observed { report, secrets, .. } =
        observe(device, recording, options, Purpose::Verdict).map_err(|Cancelled| DeviceError::Cancelled)?;
    if report.outcome != Outcome::Passed {
        return Ok(Err(report));
    }
    let state = device.save_state()?.redacted(&Redactor::new(secrets));
    state.map(Ok).map_err(|error| DeviceError::Fault(error.to_string()))
}

fn run(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    purpose: Option<Purpose>,
    out_dir: &Path,
) -> Result<Observed, Cancelled> {
    let (started, name) = (Instant::now(), device.profile().name.clone());
    let error =
        |reason: String| Observed::from(ReplayReport::not_started(&name, &recording.name, Outcome::Error, reason));
    let unwritable = |cause: io::Error| error(format!("cannot write the results: {cause}"));
    let flip = if let Some(Purpose::Flip(flip)) = purpose { Some(flip) } else { recording.header.flip.as_ref() };
    let is_traced = matches!(purpose, Some(Purpose::Trace));
    let plan = flip.map(|flip| FlipPlan { hold: flip.hold.clone(), step: flip.free_from as u32 });
    let plan = plan.or(is_traced.then_some(FlipPlan { hold: None, step: i32::MAX as u32 }));
    if let Err(cause) = options.check(recording, &recording.header.app.package) {
        return Ok(error(format!("the recording cannot be replayed: {cause}")));
    }
    let (artifacts, log) =
        match Artifacts::new(out_dir).and_then(|artifacts| Ok((artifacts, File::create(out_dir.join(LOG))?))) {
            Ok(files) => files,
            Err(cause) => return Ok(unwritable(cause)),
        };
    let mut secrets = recording.state().map_or(options.secrets.clone(), |state| state.with_known(&options.secrets));
    // A flow may fail before any screen has told that a text of its is a password.
    recording.without_passwords(|id, value| secrets.adopt(id, value, &[]));
    let (mut session, redaction) = (Session::new(device, secrets), &recording.header.redaction);
    session.redactor_mut().compare_with(&redaction.shown, redaction.has_bullets);
    if session.device.supports(Capability::Streams) {
        match Staging::to_replay(recording, options, &session.device.profile().clone(), plan, session.redactor_mut()) {
            Ok(staging) => session.staging = Some(staging),
            Err(cause) => return Ok(error(format!("the recording's streams cannot be laid out: {cause}"))),
        }
    } else if recording.header.streams || recording.state().is_some() {
        let reason = "this device cannot stand in for an app's sources or data".to_owned();
        return Ok(ReplayReport::not_started(&name, &recording.name, Outcome::Unsupported, reason).into());
    }
    let control = if let Some(Purpose::Control(shift)) = purpose { Some(shift) } else { None };
    if let Some((shift, staging)) = control.filter(|shift| shift.clock != 0).zip(session.staging.as_mut()) {
        staging.shift(shift.clock);
    }
    // On its own device, the recorded build can differ only by a fault of ours.
    let is_own_device = recording.header.device.as_ref().is_some_and(|device| device.name == name);
    let may_differ = purpose.is_none() && !(is_own_device && options.is_of_recorded_build(recording));
    let is_compared = (may_differ || control.is_some()) && comparison::is_possible(recording, options);
    let mut witness = Witness::new(log, purpose.is_some());
    // The recorded screens show what was typed in steps that this replay may never reach.
    for action in recording.steps.iter().map(|step| &step.action) {
        if let Action::Text { edits } = action {
            edits.iter().for_each(|edit| witness.entries.note_text(session.redactor().reported_text(&edit.value.text)));
        }
    }
    session.witness = Some(witness);
    let report = ReplayReport {
        outcome: Outcome::Passed,
        reason: None,
        log: Some(LOG.to_owned()),
        ..error(String::new()).report
    };
    let stepper = Stepper::new(recording, options, &session, flip.is_none());
    let mut run = Run {
        recording,
        options,
        session,
        stepper,
        reporter: Reporter::new(artifacts),
        report,
        flip,
        checkpoints: Vec::new(),
        is_brief: purpose.is_some(),
        control,
        differences: is_compared.then(Vec::new),
    };

    let result = run.steps().and_then(|()| run.session.wait(if is_traced { flip::TAIL } else { 0 }));
    let concluded = run.conclude(result);
    let notices = run.notices();
    let flip = run.timeline().map(|timeline| timeline.flip).unwrap_or_default();
    let written = run.reporter.finish();
    concluded?;
    let device_ms = run.stepper.elapsed(run.session.now());
    let entries = run.session.witness.take().map(|witness| witness.entries).unwrap_or_default();
    let mut report = ReplayReport {
        device_ms,
        notices,
        typed: Some(entries.typed.into_iter().collect()),
        keyed: Some(entries.keyed),
        start_frame: run.report.steps.first().and_then(|step| step.frame.clone()),
        last_frame: run.report.steps.last().and_then(|step| step.frame.clone()),
        ..run.report
    };
    let redactor = run.session.redactor();
    revision::redact_report(&mut report, redactor);
    let differences = run.differences.into_iter().flatten().filter_map(|one| one.redacted(redactor)).collect();
    let is_revised = redactor.has_learnt() && purpose.is_none();
    let written =
        written.and_then(|()| if is_revised { revision::revise_files(&mut report, redactor, out_dir) } else { Ok(()) });
    report.wall_ms = started.elapsed().as_millis() as u64;
    Ok(written.map_or_else(unwritable, |()| Observed {
        report,
        secrets: run.session.redactor().secrets().clone(),
        probed: run.session.probed,
        flip,
        checkpoints: run.checkpoints,
        differences,
    }))
}

struct Run<'a> {
    recording: &'a Recording,
    options: &'a ReplayOptions,
    session: Session<'a>,
    stepper: Stepper<'a>,
    reporter: Reporter,
    report: ReplayReport,
    flip: Option<&'a Flip>,
    checkpoints: Vec<Checkpoint>,
    is_brief: bool,
    /// A control goes on past a step that had another effect, so that its differences reach as far as can be.
    control: Option<Shift>,
    /// Present if they are looked for.
    differences: Option<Vec<Difference>>,
}

impl Run<'_> {
    fn steps(&mut self) -> Going<()> {
        for (index, step) in self.recording.steps.iter().enumerate() {
            let (due, mut doing) = (self.session.now(), Doing::default());
            self.timeline().into_iter().for_each(|timeline| timeline.step = index);
            let result = match self.stepper.step(&mut self.session, index, &mut doing) {
                Err(Stop::Diverged(_))
                    if self.control.is_some()
                        && (self.stepper.was_performed() || matches!(step.action, Action::Check(_))) =>
                {
                    Ok(Some(Vec::new()))
                }
                result => result,
            };
            let result = result.and_then(|differences| self.capture(index).map(|()| differences));
            if let Err(Stop::Diverged(_)) = result {
                // The step's own failure is what the report is about, whatever becomes of its picture.
                self.capture(index).ok();
            }
            let began = doing.began.as_ref().map_or(due, |began| began.0);
            let at_ms = self.stepper.elapsed(began);
            let late_ms = index.checked_sub(1).filter(|&earlier| self.stepper.is_hurried(earlier)).map(|earlier| {
                let recorded = step.at.saturating_sub(self.recording.steps[earlier].at);
                at_ms.saturating_sub(self.report.steps[earlier].at_ms + recorded)
            });
            let report = self.reporter.step(&mut self.session, self.recording, index, doing);
            self.report.steps.push(StepReport { at_ms, late_ms, ..report });
            self.report_happenings();
            let differences = result?;
            self.compare_snapshots(index)?;
            self.dwell_after(index)?;
            if let Some(mut differences) = differences {
                self.compare_step(index)?;
                // Where the views differ, their pictures may only have moved.
                if differences.is_empty() {
                    differences = self.differing_images(index);
                }
                self.report_fidelity(differences)?;
            }
            if let Some(disorder) = self.disorder().filter(|_| self.options.schedule == ScheduleMode::Strict) {
                return Err(Stop::Diverged(format!("the events are not the recorded ones: {disorder}")));
            }
        }
        let result = match self.flip {
            Some(flip) => self.session.wait(flip::TAIL).and_then(|()| self.check(flip)),
            None => self.stepper.await_crash(&mut self.session).and_then(|()| self.compare_outputs()),
        };
        self.report_happenings();
        result
    }

    fn dwell_after(&mut self, index: usize) -> Going<()> {
        let next = self.recording.steps.get(index + 1);
        let is_due = |flip: &&Flip| {
            index >= flip.step
                && self.checkpoints.is_empty()
                && next.is_none_or(|next| !matches!(next.action, Action::Check(_)))
        };
        let Some(flip) = self.flip.filter(is_due) else { return Ok(()) };
        let due = next.map_or(self.session.now() + flip::TAIL, |next| self.stepper.device_time(next.at));
        let result = self.session.wait_until(due.saturating_add(flip.dwell)).and_then(|()| self.check(flip));
        self.stepper.put_off(self.session.now().saturating_sub(due));
        self.report_happenings();
        result
    }

    fn check(&mut self, flip: &Flip) -> Going<()> {
        let checkpoint = Checkpoint::take(&mut self.session)?;
        let harm = flip.expected.get(self.checkpoints.len()).and_then(|expected| checkpoint.against(expected).next());
        self.checkpoints.push(checkpoint);
        if let (Some(_), false, Some(step)) = (&harm, self.is_brief, self.report.steps.last_mut()) {
            self.session.shoot()?;
            self.reporter.show_later(&self.session, step);
        }
        harm.map_or(Ok(()), |harm| Err(Stop::Diverged(format!("with its events flipped, {harm}"))))
    }

    fn timeline(&mut self) -> Option<&mut Timeline> {
        self.session.witness.as_mut().map(|witness| &mut witness.timeline)
    }

    fn disorder(&mut self) -> Option<String> {
        self.timeline()?.disorder.clone()
    }

    fn report_happenings(&mut self) {
        let mut happenings = self.timeline().map(Timeline::take_happenings).unwrap_or_default();
        happenings.iter_mut().for_each(|one| one.at_ms = self.stepper.elapsed(one.at_ms));
        self.report.steps.last_mut().into_iter().for_each(|step| step.happenings.append(&mut happenings));
    }

    fn notices(&mut self) -> Vec<String> {
        let mut notices = self.timeline().map(|timeline| std::mem::take(&mut timeline.notices)).unwrap_or_default();
        notices.extend(
            self.recording.header.gaps.iter().chain(&self.options.gaps).chain(&self.recording.notices).cloned(),
        );
        // Holding events back for some that never come makes an order that no phone need ever have.
        if self.report.crash.as_ref().is_some_and(|crash| !crash.recorded) && self.disorder().is_some() {
            notices.insert(
                "the recorded order of events did not fit this replay; check the crash with the schedule off"
                    .to_owned(),
            );
        }
        notices.into_iter().collect()
    }

    /// Those taken as activities were entered and left in this step.
    fn compare_snapshots(&mut self, index: usize) -> Going<()> {
        let acted = self.recording.steps[..=index]
            .iter()
            .rposition(|step| !matches!(step.action, Action::Check(_)))
            .unwrap_or(0);
        for (name, live) in self.timeline().map(Timeline::take_snapshots).unwrap_or_default() {
            let mut recorded = self.session.staging.as_mut().and_then(|staging| staging.take_snapshot(acted, &name));
            recorded.iter_mut().for_each(|screen| self.session.redactor().live_screen(screen));
            let Some((Ok(recorded), Ok(live))) = recorded.map(|recorded| (Tree::new(recorded), Tree::new(live))) else {
                continue;
            };
            if let Some(step) = self.report.steps.last_mut() {
                step.snapshots.push(self.reporter.snapshot(
                    self.session.redactor(),
                    index,
                    step.snapshots.len(),
                    &name,
                    [&recorded, &live],
                ));
            }
            let differences =
                self.stepper.differences(index, &Facts::new(Rc::new(recorded)), &Facts::new(Rc::new(live)));
            self.report_fidelity(differences.into_iter().map(|line| format!("on {name}, {line}")).collect())?;
        }
        Ok(())
    }

    /// Pixels are alike only on the same device, at the same instant.
    fn differing_images(&self, index: usize) -> Vec<String> {
        let is_same_device =
            self.recording.header.device.as_ref().is_some_and(|device| device.name == self.report.device);
        let is_comparable = is_same_device && self.session.is_simulated() && self.options.pace == Pace::Recorded;
        let shot = self.session.witness.as_ref().and_then(|witness| witness.shot.as_ref()).filter(|_| is_comparable);
        let recorded = || self.recording.frame_after(index);
        shot.map(|shot| fidelity::of_images(&shot.tree, &shot.frame, recorded, &self.options.ignore))
            .unwrap_or_default()
    }

    fn capture(&mut self, index: usize) -> Going<()> {
        // On a real clock, taking a frame would upset the timing of a quick sequence.
        if !self.is_brief && (self.session.is_simulated() || !self.stepper.is_hurried(index)) {
            self.session.shoot()?;
        }
        Ok(())
    }

    fn report_fidelity(&mut self, differences: Vec<String>) -> Going<()> {
        self.report.fidelity.checked += 1;
        self.report.fidelity.matched += u32::from(differences.is_empty());
        let failure = differences.first().filter(|_| self.options.strict).cloned();
        self.report.steps.last_mut().into_iter().for_each(|step| step.differences.extend_from_slice(&differences));
        failure
            .map_or(Ok(()), |first| Err(Stop::Diverged(format!("the screen differs from the recorded one: {first}"))))
    }

    fn conclude(&mut self, result: Going<()>) -> Result<(), Cancelled> {
        let recorded = self.recording.crash.as_ref().map(|recorded| &recorded.crash);
        let flip = self.timeline().map(|timeline| timeline.flip).unwrap_or_default();
        match result {
            Ok(()) if self.options.expect_crash => {
                (self.report.outcome, self.report.reason) =
                    (Outcome::Diverged, Some("the recorded crash did not recur".to_owned()));
            }
            // A search judges its own flips, and replays what it has recorded so far.
            Ok(()) if self.flip.is_some() && flip != FlipState::Flipped && !self.is_brief => {
                let why = format!("its events were not flipped: {}; look for races in this build again", flip.words());
                (self.report.outcome, self.report.reason) = (Outcome::Inconclusive, Some(why));
            }
            Ok(()) if recorded.is_some() => self.report.reason = Some("the recorded crash did not recur".to_owned()),
            Ok(()) if !self.recording.complete && !self.is_brief => {
                let why = "the recording is incomplete, and was replayed as far as it goes; record it again to its end";
                (self.report.outcome, self.report.reason) = (Outcome::Inconclusive, Some(why.to_owned()));
            }
            Ok(()) => {}
            Err(Stop::Device(DeviceError::Cancelled)) => return Err(Cancelled),
            Err(Stop::Device(DeviceError::Crashed(crash))) => self.crashed(crash, recorded),
            Err(Stop::Device(error)) => self.fail(outcome_of(&error), &error.to_string()),
            Err(Stop::Diverged(why)) => {
                self.fail(Outcome::Diverged, &why);
                self.show_expected();
            }
        }
        Ok(())
    }

    fn crashed(&mut self, crash: Crash, recorded: Option<&Crash>) {
        let is_recorded = recorded.is_some_and(|recorded| is_same_crash(recorded, &crash));
        let what = match (crash.exception.as_str(), &crash.message) {
            ("ANR", _) => "the app stopped responding".to_owned(),
            (exception, Some(message)) => format!("the app crashed with {exception}: {}", quote(message)),
            (exception, None) => format!("the app crashed with {exception}"),
        };
        match recorded {
            _ if is_recorded && self.options.expect_crash => self.report.reason = Some(format!("as expected, {what}")),
            _ if is_recorded => self.fail(Outcome::Crashed, &format!("{what}, which is the recorded crash")),
            Some(_) => self.fail(Outcome::Crashed, &format!("{what}, which is not the recorded crash")),
            None => self.fail(Outcome::Crashed, &what),
        }
        let Crash { exception, message, stack, .. } = crash;
        self.report.crash = Some(CrashReport { exception, message, stack, recorded: is_recorded });
    }

    /// Ends the replay at its latest step.
    fn fail(&mut self, outcome: Outcome, why: &str) {
        let why = why.replace(char::is_control, " ");
        (self.report.outcome, self.report.failed_step) = (outcome, self.report.steps.len().checked_sub(1));
        let number = self.report.steps.len();
        let Some(step) = self.report.steps.last_mut() else { return };
        self.report.reason = Some(format!("step {number} ({}): {why}", step.description));
        (step.status, step.reason) = (StepStatus::Failed, Some(why));
    }

    /// Gives the failed step the recording's screen: the one after it if it was done, else the one before.
    fn show_expected(&mut self) {
        let Some(failed) = self.report.failed_step else { return };
        let shown = if self.stepper.was_performed() { Some(failed) } else { failed.checked_sub(1) };
        let recorded = shown.map(|index| &self.report.steps[index]);
        let expected = recorded.map(|step| (step.recorded_frame.clone(), step.recorded_tree.clone()));
        let step = &mut self.report.steps[failed];
        (step.expected_frame, step.expected_tree) = expected.unwrap_or_default();
    }
}
