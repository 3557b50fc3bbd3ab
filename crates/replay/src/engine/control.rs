//! Control replays on the recording's own device. They calibrate a recording, and settle what another device cannot show.

use std::sync::Arc;

use retake_device::{Device, DeviceError};
use retake_privacy::Redactor;
use retake_recording::world::ScheduleMode;
use retake_recording::{Cause, ExpectationKind, Recording};
use retake_report::ReplayReport;
use retake_verdict::{Conclusion, Judge, RecordedScreens, Setup, Trace, Verdict, learn, learn_frames};

use super::{Cancelled, Purpose, summary, traced};
use crate::options::{Pace, ReplayOptions};

/// How a control replay differs from the recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Control {
    Plain,
    /// Its clock is ahead, its steps are late, its random numbers are others, and its threads keep no order.
    Shifted,
}

/// Runs a control of the replayed build, or says why it cannot.
pub type Controls<'a> = &'a dyn Fn(Control) -> Result<Result<Arc<Verdict>, String>, Cancelled>;

/// What came of calibrating a recording.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Calibration {
    /// It replays on its own device. So many of its expectations follow the clock or the seed, and so many differ anyway.
    Done { volatile: usize, unsteady: usize, doubt: Option<String> },
    /// It does not, for this reason, and is not to be saved again.
    Failed(String),
}

/// A replay whose steps are done, but whose verdict may yet need controls. Its device can be let go.
pub struct Unsettled {
    pub(super) report: ReplayReport,
    /// Absent if it never began.
    pub(super) judged: Option<Judged>,
}

pub(super) struct Judged {
    pub verdict: Verdict,
    pub trace: Trace,
    pub redactor: Redactor,
    /// Its last step got as far as giving its input.
    pub was_performed: bool,
}

impl Unsettled {
    pub fn settle(mut self, recording: &Recording, controls: Controls) -> Result<ReplayReport, Cancelled> {
        if let Some(Judged { verdict, trace, redactor, .. }) = &mut self.judged {
            settle(verdict, &trace.setup, recording, redactor, controls)?;
        }
        Ok(self.report())
    }

    /// The report, by what this replay alone has seen.
    pub(super) fn report(mut self) -> ReplayReport {
        self.judged.into_iter().for_each(|judged| summary::conclude(&mut self.report, judged));
        self.report
    }
}

fn settle(
    verdict: &mut Verdict,
    setup: &Setup,
    recording: &Recording,
    redactor: &Redactor,
    controls: Controls,
) -> Result<(), Cancelled> {
    let judge = Judge { recording, setup, redactor, screens: &RecordedScreens::default() };
    if !has_controls(&judge) {
        return Ok(());
    }
    let has_failed = |verdict: &Verdict| {
        !matches!(verdict.conclusion(), Conclusion::Passed { .. } | Conclusion::Inconclusive { .. })
    };
    let is_elsewhere = judge.was_simulated() && !judge.is_own_device();
    let needs_control = is_elsewhere && !judge.is_recorded_build() && !setup.expects_crash;
    let mut learnt = Vec::new();
    let mut calibrate = |verdict: &mut Verdict| -> Result<(), Cancelled> {
        if !judge.is_calibrated()
            && verdict.has_contradiction()
            && learnt.is_empty()
            && let (Ok(plain), Ok(shifted)) = (controls(Control::Plain)?, controls(Control::Shifted)?)
        {
            let is_as_recorded = judge.is_recorded_build() && judge.was_simulated() && recording.is_self_contained();
            learnt = learn(&plain, &shifted, is_as_recorded);
        }
        verdict.waive(&learnt);
        Ok(())
    };
    calibrate(verdict)?;
    if needs_control && !has_failed(verdict) {
        match controls(Control::Plain)? {
            Ok(control) => {
                let mut control = Verdict::clone(&control);
                calibrate(&mut control)?;
                verdict.settle(&control);
            }
            Err(why) => verdict.leave_unsettled(&why),
        }
    }
    Ok(())
}

/// Whether a replay of the same build can be given the same as this one.
pub(super) fn has_controls(judge: &Judge) -> bool {
    judge.has_recorded_inputs() && judge.recording.header.device.is_some() && judge.recording.header.flip.is_none()
}

/// Replays `recording` as a control, to its end whatever its screens show. The error says why it did not begin.
pub fn control(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    control: Control,
) -> Result<Result<Verdict, String>, Cancelled> {
    Ok(run(device, recording, options, control)?.map(|judged| judged.verdict))
}

fn run(
    device: &mut dyn Device,
    recording: &Recording,
    options: &ReplayOptions,
    control: Control,
) -> Result<Result<Judged, String>, Cancelled> {
    let options = ReplayOptions {
        pace: Pace::Recorded,
        strict: false,
        live: Vec::new(),
        has_network: false,
        schedule: if control == Control::Shifted && recording.crash.is_none() {
            ScheduleMode::Off
        } else {
            ScheduleMode::Auto
        },
        ..options.clone()
    };
    let Unsettled { report, judged } = traced(device, recording, &options, Purpose::Control(control))?.0;
    Ok(judged.ok_or(report.reason.unwrap_or_default()))
}

/// Replays a recording twice on its own device and build, and has it expect only what does not change by itself.
pub fn calibrate(
    recording: &mut Recording,
    options: &ReplayOptions,
    own_device: &dyn Fn() -> Result<Box<dyn Device + Send>, DeviceError>,
) -> Result<Calibration, Cancelled> {
    let options = ReplayOptions { expect_crash: recording.crash.is_some(), ..options.clone() };
    // A person's edits are of a later build, and must not be learnt as this one's faults.
    let edits: Vec<_> = recording.steps.iter_mut().map(|step| std::mem::take(&mut step.amendments)).collect();
    recording.header.calibrated_on = None;
    let replay = |control| match own_device() {
        Ok(mut device) => run(device.as_mut(), recording, &options, control),
        Err(DeviceError::Cancelled) => Err(Cancelled),
        Err(error) => Ok(Err(error.to_string())),
    };
    let plain = match replay(Control::Plain)?.and_then(replays_to_its_end) {
        Ok(plain) => plain,
        Err(why) => return Ok(Calibration::Failed(why)),
    };
    let shifted = match replay(Control::Shifted)? {
        Ok(shifted) => shifted,
        Err(why) => return Ok(Calibration::Failed(why)),
    };
    let learnt = learn(&plain.verdict, &shifted.verdict, true);
    // Offline, an app that misses its server shows an error each time, which is nothing that changes by itself.
    if recording.lacks_traffic() && learn(&plain.verdict, &shifted.verdict, false).len() < learnt.len() {
        return Ok(Calibration::Failed(
            "it needs traffic that is not captured; replay it with --allow-host".to_owned(),
        ));
    }
    let count = |cause| learnt.iter().filter(|(_, amendment)| amendment.cause == cause).count();
    let doubt = plain.trace.gaps.first().map(|gap| plain.redactor.prose(gap));
    let calibration = Calibration::Done { volatile: count(Cause::Volatile), unsteady: count(Cause::Unsteady), doubt };
    learn_frames(recording, &plain.trace, &shifted.trace);
    for (step, earlier) in recording.steps.iter_mut().zip(edits) {
        step.amendments = earlier.into_iter().filter(|one| one.cause == Cause::Edited).collect();
    }
    learnt.into_iter().for_each(|(step, amendment)| recording.steps[step].amendments.push(amendment));
    recording.header.calibrated_on = plain.trace.setup.revision;
    Ok(calibration)
}

/// What it shows on the way may differ, which calibration is there to learn. Where it goes may not.
fn replays_to_its_end(plain: Judged) -> Result<Judged, String> {
    let mut way = plain.verdict.clone();
    way.findings.retain(|finding| finding.kind == ExpectationKind::Activity);
    way.redact_for_reading(&plain.redactor);
    match way.failure() {
        Some(why) => Err(plain.redactor.prose(&why)),
        None => Ok(plain),
    }
}
