//! Settles a replay's verdict with control replays, where the replay alone cannot tell.

use std::sync::Arc;

use retake_privacy::Redactor;
use retake_recording::Recording;
use retake_report::ReplayReport;
use retake_verdict::{Conclusion, Judge, RecordedScreens, Setup, Verdict, learn};

use super::judged::JudgedReplay;
use super::purpose::Control;
use super::summary;
use crate::error::Cancelled;

/// Runs a control of the replayed build, or says why it cannot.
pub type Controls<'a> = &'a dyn Fn(Control) -> Result<Result<Arc<Verdict>, String>, Cancelled>;

/// A replay whose steps are done, but whose verdict may yet need controls. Its device can be let go.
pub struct UnsettledReplay {
    pub(super) report: ReplayReport,
    /// The verdict so far. It is absent if the replay never began.
    pub(super) judged: Option<JudgedReplay>,
}

impl UnsettledReplay {
    /// Runs the controls that the verdict needs, and gives the final report.
    pub fn settle(mut self, recording: &Recording, controls: Controls) -> Result<ReplayReport, Cancelled> {
        if let Some(JudgedReplay { verdict, trace, redactor, .. }) = &mut self.judged {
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
                verdict.merge_control(&control);
            }
            Err(why) => verdict.note_control_failure(&why),
        }
    }
    Ok(())
}

/// Whether a replay of the same build can be given the same as this one.
pub(super) fn has_controls(judge: &Judge) -> bool {
    judge.has_recorded_inputs() && judge.recording.header.device.is_some() && judge.recording.header.flip.is_none()
}
