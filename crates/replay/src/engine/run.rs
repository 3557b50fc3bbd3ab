//! One replay from its first step to its last. It reports each step, and leaves a trace for the verdict.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::mem::take;
use std::path::Path;
use std::sync::Arc;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use retake_device::{Capability, Device, DeviceError, FlipPlan};
use retake_privacy::Redactor;
use retake_recording::world::{Flip, STREAMS, ScheduleMode};
use retake_recording::{Action, Recording, Tree};
use retake_report::{Outcome, ReplayReport, StepReport};
use retake_verdict::{End, Judge, Outputs, RecordedScreens, Setup, Trace};

use super::control::{Judged, has_controls};
use super::reporter::Reporter;
use super::stepper::{Looking, Stepper};
use super::{
    Cancelled, Checkpoint, Control, FlipState, Probing, Purpose, Unsettled, flip, not_started, outcome_of, revision,
};
use crate::artifacts::Artifacts;
use crate::options::{Pace, ReplayOptions};
use crate::perform::Doing;
use crate::session::{AFTERMATH, Going, Session, Stop};
use crate::witness::Witness;
use crate::world::{Staging, Timeline};

const LOG: &str = "app.log";
const TRACE: &str = "trace.jsonl";
/// How far a shifted control's clock is ahead, in milliseconds. Minutes and seconds change, and a token stays valid.
const CLOCK_SHIFT: i64 = 61_001;
/// How much later each of its steps is, in milliseconds, so that whatever counts seconds has moved.
const STEP_SHIFT: u64 = 1100;
const MAX_SNAPSHOT_DIFFERENCES: usize = 10;

pub(super) fn run(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    purpose: Purpose,
    out_dir: &Path,
) -> Result<(Unsettled, Probing), Cancelled> {
    let (started, setup) = (Instant::now(), setup(device, options, purpose));
    let error = |reason: String| not_started(&setup.device.name, recording, Outcome::Error, reason);
    let unwritable = |cause: io::Error| error(format!("cannot write the results: {cause}"));
    if let Err(cause) = options.check(recording, &recording.header.app.package) {
        return Ok(error(format!("the recording cannot be replayed: {cause}")));
    }
    let (artifacts, log) =
        match Artifacts::new(out_dir).and_then(|artifacts| Ok((artifacts, File::create(out_dir.join(LOG))?))) {
            Ok(files) => files,
            Err(cause) => return Ok(unwritable(cause)),
        };
    let flip = if let Purpose::Flip(flip) = purpose { Some(flip) } else { recording.header.flip.as_ref() };
    let session = match session(device, recording, options, (purpose, flip), log) {
        Ok(session) => session,
        Err((outcome, reason)) => return Ok(not_started(&setup.device.name, recording, outcome, reason)),
    };
    let looking = match purpose {
        _ if flip.is_some() => Looking::Away,
        Purpose::Control(_) => Looking::Once,
        _ => Looking::Patiently,
    };
    let mut run = Run {
        recording,
        options,
        purpose,
        stepper: Stepper::new(recording, &setup, options, session.now(), looking),
        session,
        reporter: Reporter::new(artifacts),
        report: ReplayReport { log: Some(LOG.to_owned()), ..error(String::new()).0.report },
        flip,
        checkpoints: Vec::new(),
    };
    let end = run.steps();
    let end = run.end(end)?;
    Ok(match run.finish(&setup, end, out_dir) {
        Ok((mut unsettled, probing)) => {
            unsettled.report.wall_ms = started.elapsed().as_millis() as u64;
            (unsettled, probing)
        }
        Err(cause) => unwritable(cause),
    })
}

fn setup(device: &dyn Device, options: &ReplayOptions, purpose: Purpose) -> Setup {
    let is_shifted = matches!(purpose, Purpose::Control(Control::Shifted));
    let is_live = |stream: &&str| {
        options.live.iter().any(|live| live.covers(stream)) || (is_shifted && ["clock", "random"].contains(stream))
    };
    Setup {
        device: device.profile().info(),
        is_simulated: device.supports(Capability::SimulatedTime),
        revision: device.revision(),
        build: options.build.clone(),
        live: STREAMS.into_iter().filter(is_live).map(str::to_owned).collect(),
        is_shifted,
        has_network: options.has_network,
        keeps_pace: options.pace == Pace::Recorded,
        wall: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64,
        strict: options.strict,
        is_lenient: matches!(purpose, Purpose::Verdict | Purpose::Trace | Purpose::Flip(_)),
        expects_crash: options.expect_crash,
        ignored: options.ignore.clone(),
    }
}

/// A session with the recording's streams laid out for the agent.
fn session<'a>(
    device: &'a mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    (purpose, flip): (Purpose, Option<&Flip>),
    log: File,
) -> Result<Session<'a>, (Outcome, String)> {
    let mut secrets = recording.state().map_or(options.secrets.clone(), |state| state.with_known(&options.secrets));
    // A flow may fail before any screen has told that a text of its is a password.
    recording.without_passwords(|id, value| secrets.adopt(id, value, &[]));
    let (mut session, redaction) = (Session::new(device, secrets), &recording.header.redaction);
    session.redactor_mut().compare_with(&redaction.shown, redaction.has_bullets);
    if session.device.supports(Capability::Streams) {
        let plan = flip.map(|flip| FlipPlan { hold: flip.hold.clone(), step: flip.free_from as u32 });
        let plan = plan.or(matches!(purpose, Purpose::Trace).then_some(FlipPlan { hold: None, step: i32::MAX as u32 }));
        let staging =
            Staging::to_replay(recording, options, &session.device.profile().clone(), plan, session.redactor_mut());
        let mut staging = staging
            .map_err(|cause| (Outcome::Error, format!("the recording's streams cannot be laid out: {cause}")))?;
        if let Purpose::Control(Control::Shifted) = purpose {
            staging.shift(recording, CLOCK_SHIFT);
        }
        session.staging = Some(staging);
    } else if recording.header.streams || recording.state().is_some() {
        return Err((Outcome::Unsupported, "this device cannot stand in for an app's sources or data".to_owned()));
    }
    let is_judged = matches!(purpose, Purpose::Report { .. } | Purpose::Control(_)) && flip.is_none();
    let has_storage = session.staging.as_ref().is_some_and(|staging| staging.outputs.stored_at.is_some());
    let reads_storage =
        (is_judged && has_storage) || recording.steps.iter().any(|step| matches!(step.action, Action::Command(_)));
    let mut witness = Witness::new(log, !matches!(purpose, Purpose::Report { .. }), reads_storage);
    // The recorded screens show what was typed in steps that this replay may never reach.
    for action in recording.steps.iter().map(|step| &step.action) {
        if let Action::Text { edits } = action {
            edits.iter().for_each(|edit| witness.entries.note_text(session.redactor().reported_text(&edit.value.text)));
        }
    }
    session.witness = Some(witness);
    Ok(session)
}

struct Run<'a> {
    recording: &'a Recording,
    options: &'a ReplayOptions,
    purpose: Purpose<'a>,
    session: Session<'a>,
    stepper: Stepper<'a>,
    reporter: Reporter,
    report: ReplayReport,
    flip: Option<&'a Flip>,
    checkpoints: Vec<Checkpoint>,
}

impl Run<'_> {
    fn steps(&mut self) -> Going<End> {
        for (index, step) in self.recording.steps.iter().enumerate() {
            let is_check = matches!(step.action, Action::Check(_));
            let is_hurried = index.checked_sub(1).is_some_and(|earlier| self.recording.is_hurried(earlier));
            if matches!(self.purpose, Purpose::Control(Control::Shifted)) && index > 0 && !is_hurried && !is_check {
                self.stepper.put_off(STEP_SHIFT);
            }
            let (due, mut doing) = (self.session.now(), Doing::default());
            self.timeline().into_iter().for_each(|timeline| timeline.step = index);
            let result = match self.stepper.step(&mut self.session, index, &mut doing) {
                // A check may name the very text that the shift has changed.
                Err(Stop::Diverged(_)) if is_check && matches!(self.purpose, Purpose::Control(Control::Shifted)) => {
                    Ok(false)
                }
                result => result,
            };
            let result = result.and_then(|is_contradicted| self.capture(index).map(|()| is_contradicted));
            if let Err(Stop::Diverged(_)) = result {
                // The step's own failure is what the report is about, whatever becomes of its picture.
                self.capture(index).ok();
            }
            let at_ms = self.stepper.elapsed(doing.began.as_ref().map_or(due, |began| began.0));
            let late_ms = is_hurried.then(|| {
                let recorded = step.at.saturating_sub(self.recording.steps[index - 1].at);
                at_ms.saturating_sub(self.report.steps[index - 1].at_ms + recorded)
            });
            let report = self.reporter.step(&mut self.session, self.recording, index, doing);
            self.report.steps.push(StepReport { at_ms, late_ms, ..report });
            self.report_happenings();
            let is_contradicted = result?;
            self.compare_snapshots(index)?;
            self.dwell_after(index)?;
            if is_contradicted && index + 1 < self.recording.steps.len() && self.stops_at_contradictions() {
                return Ok(End::Contradicted);
            }
            if let Some(disorder) = self.disorder().filter(|_| self.options.schedule == ScheduleMode::Strict) {
                return Err(Stop::Diverged(format!("the events are not the recorded ones: {disorder}")));
            }
        }
        let result = match self.flip {
            Some(flip) => self.session.wait(flip::TAIL).and_then(|()| self.check(flip)),
            None => self.stepper.await_crash(&mut self.session).and_then(|()| self.await_outputs()),
        };
        self.report_happenings();
        result?;
        let flip = self.timeline().map(|timeline| timeline.flip).unwrap_or_default();
        let is_unflipped = self.flip.is_some() && flip != FlipState::Flipped;
        Ok(if is_unflipped { End::NotFlipped { why: flip.words().to_owned() } } else { End::Finished })
    }

    /// A replay goes on if a later calibration may excuse them, or if it is there to see what comes later.
    fn stops_at_contradictions(&self) -> bool {
        let judge = self.stepper.judge(self.session.redactor());
        match self.purpose {
            Purpose::Control(_) => false,
            _ if self.options.expect_crash => false,
            Purpose::Report { has_controls: true } => judge.is_calibrated() || !has_controls(&judge),
            _ => true,
        }
    }

    /// Waits for as long as the recording went on after its last step.
    fn await_outputs(&mut self) -> Going<()> {
        if let Purpose::Trace = self.purpose {
            return self.session.wait(flip::TAIL);
        }
        let is_judged = matches!(self.purpose, Purpose::Report { .. } | Purpose::Control(_));
        let is_whole = self.recording.header.streams && self.recording.complete && self.recording.crash.is_none();
        let Some(recorded) = self.session.staging.as_ref().filter(|_| is_judged && is_whole) else { return Ok(()) };
        let end = match recorded.outputs.stored_at.map(|at| self.stepper.device_time(at.max(0) as u64)) {
            Some(end) if self.stepper.judge(self.session.redactor()).reproduces() && end > self.session.now() => end,
            end => end.unwrap_or(0).max(self.session.now() + AFTERMATH),
        };
        self.session.wait_until(end)?;
        self.session.read_storage(true)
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
        if let (Some(_), false, Some(step)) = (&harm, self.is_brief(), self.report.steps.last_mut()) {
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

    fn is_brief(&self) -> bool {
        !matches!(self.purpose, Purpose::Report { .. })
    }

    fn notices(&mut self, end: &End) -> Vec<String> {
        let mut notices = self.timeline().map(|timeline| take(&mut timeline.notices)).unwrap_or_default();
        notices.extend(
            self.recording.header.gaps.iter().chain(&self.options.gaps).chain(&self.recording.notices).cloned(),
        );
        // Holding events back for some that never come makes an order that no phone need ever have.
        let is_new =
            |crash| self.recording.crash.as_ref().is_none_or(|own| !retake_verdict::is_same_crash(&own.crash, crash));
        if matches!(end, End::Crashed { crash } if is_new(crash)) && self.disorder().is_some() {
            notices.insert(
                "the recorded order of events did not fit this replay; check the crash with the schedule off"
                    .to_owned(),
            );
        }
        let judge = self.stepper.judge(self.session.redactor());
        if self.recording.header.calibrated_on.is_some() && !judge.is_calibrated() && !judge.is_recorded_build() {
            notices.insert(
                "another version of Retake made the recording, so its frames are not compared to the pixel; \
                 `retake calibrate` with the recorded build mends that"
                    .to_owned(),
            );
        }
        notices.into_iter().collect()
    }

    /// Those taken as activities were entered and left in this step. Only a strict replay is held to them.
    fn compare_snapshots(&mut self, index: usize) -> Going<()> {
        let acted = self.recording.steps[..=index]
            .iter()
            .rposition(|step| !matches!(step.action, Action::Check(_)))
            .unwrap_or(0);
        let snapshots = self.timeline().map(Timeline::take_snapshots).unwrap_or_default();
        for (name, live) in snapshots.into_iter().filter(|_| !matches!(self.purpose, Purpose::Control(_))) {
            let mut recorded = self.session.staging.as_mut().and_then(|staging| staging.take_snapshot(acted, &name));
            let redactor = self.session.redactor();
            recorded.iter_mut().for_each(|screen| redactor.live_screen(screen));
            let Some((Ok(recorded), Ok(live))) = recorded.map(|recorded| (Tree::new(recorded), Tree::new(live))) else {
                continue;
            };
            let Some(step) = self.report.steps.last_mut() else { continue };
            step.snapshots.push(self.reporter.snapshot(
                redactor,
                index,
                step.snapshots.len(),
                &name,
                [&recorded, &live],
            ));
            let differences = self.stepper.judge(redactor).differences(index, [recorded, live].map(Arc::new));
            let lines: Vec<_> =
                differences.iter().take(MAX_SNAPSHOT_DIFFERENCES).map(|one| format!("on {name}, {one}")).collect();
            self.report.fidelity.checked += 1;
            self.report.fidelity.matched += u32::from(lines.is_empty());
            step.differences.extend_from_slice(&lines);
            if let Some(first) = lines.into_iter().next().filter(|_| self.options.strict) {
                return Err(Stop::Diverged(first));
            }
        }
        Ok(())
    }

    fn capture(&mut self, index: usize) -> Going<()> {
        // On a real clock, taking a frame would upset the timing of a quick sequence.
        if !self.is_brief() && (self.session.is_simulated() || !self.recording.is_hurried(index)) {
            self.session.shoot()?;
        }
        Ok(())
    }

    fn end(&mut self, result: Going<End>) -> Result<End, Cancelled> {
        Ok(match result {
            Ok(end) => end,
            Err(Stop::Device(DeviceError::Cancelled)) => return Err(Cancelled),
            Err(Stop::Device(DeviceError::Crashed(crash))) => End::Crashed { crash },
            Err(Stop::Diverged(why)) => End::Stuck { why },
            Err(Stop::Device(error)) if outcome_of(&error) == Outcome::Diverged => {
                End::Stuck { why: error.to_string() }
            }
            Err(Stop::Device(error)) => {
                self.report.outcome = outcome_of(&error);
                End::Device { why: error.to_string() }
            }
        })
    }

    fn finish(mut self, setup: &Setup, end: End, out_dir: &Path) -> io::Result<(Unsettled, Probing)> {
        let (notices, is_brief) = (self.notices(&end), self.is_brief());
        let (device_ms, has_fresh_random) = (self.stepper.elapsed(self.session.now()), self.session.has_fresh_random());
        let witness = self.session.witness.take().expect("a replay has a witness");
        let recorded = self.session.staging.take().map_or_else(Outputs::default, |staging| staging.outputs);
        let (redactor, mut steps) = (take(self.session.redactor_mut()), take(&mut self.stepper.trace));
        if redactor.has_learnt() {
            steps = steps.iter().map(|step| step.with_screens(|screen| redactor.live_screen(screen))).collect();
        }
        let outputs = take(&mut self.session.outputs);
        let trace = Trace { setup: setup.clone(), steps, outputs, gaps: witness.gaps, has_fresh_random, end };
        let judge =
            Judge { recording: self.recording, setup, redactor: &redactor, screens: &RecordedScreens::default() };
        let verdict = judge.verdict(&recorded, &trace).map_err(io::Error::other)?;
        self.reporter.finish()?;

        let (typed, keyed) = (Some(witness.entries.typed.into_iter().collect()), Some(witness.entries.keyed));
        let mut report = ReplayReport { device_ms, notices, typed, keyed, ..self.report };
        if !is_brief {
            redactor.has_learnt().then(|| revision::revise_files(&mut report, &redactor, out_dir)).transpose()?;
            write_trace(&trace, &redactor, out_dir)?;
            report.trace = Some(TRACE.to_owned());
        }
        let judged = Some(Judged { verdict, trace, redactor, was_performed: self.stepper.was_performed() });
        let probing =
            Probing { probed: self.session.probed, flip: witness.timeline.flip, checkpoints: self.checkpoints };
        Ok((Unsettled { report, judged }, probing))
    }
}

fn write_trace(trace: &Trace, redactor: &Redactor, out_dir: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(out_dir.join(TRACE))?);
    trace.write(redactor, &mut file)?;
    file.flush()
}
