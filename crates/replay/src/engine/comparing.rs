//! Collects the differences of a replay as it goes. Of the recorded build, only what another device loses is looked for.

use std::mem::take;

use retake_recording::Action;
use retake_report::StepStatus;

use super::{Run, fidelity};
use crate::comparison;
use crate::judge::Facts;
use crate::record::AFTERMATH;
use crate::session::Going;

impl Run<'_> {
    pub(super) fn compare_step(&mut self, index: usize) -> Going<()> {
        let (step, ignored) = (&self.recording.steps[index], &self.options.ignore);
        let after = step.after.filter(|_| !self.options.is_of_recorded_build(self.recording));
        let Some((found, after)) = self.differences.as_mut().zip(after) else { return Ok(()) };
        self.session.wait(self.control.map_or(0, |shift| shift.pause))?;
        let (recorded, live) = (self.stepper.load(&self.session, after.screen)?, Facts::new(self.session.look()?));
        let package = &self.recording.header.app.package;
        found.extend(fidelity::leaving_out(ignored, &recorded, &live, |was, is| {
            comparison::of_screens(index, was, is, package)
        }));
        // A check changes nothing that is drawn.
        if matches!(step.action, Action::Check(_)) {
            return Ok(());
        }
        self.is_brief.then(|| self.session.shoot()).transpose()?;
        if let Some(shot) = self.session.witness.as_ref().and_then(|witness| witness.shot.as_ref()) {
            let frame = || self.recording.frame_after(index);
            let is_ignored = |tree: &_, at| fidelity::is_ignored(tree, at, ignored);
            found.extend(comparison::of_frames(index, [&recorded.tree, &shot.tree], frame, &shot.frame, is_ignored));
        }
        Ok(())
    }

    /// Waits for as long as the recording went on. One that was cut short does not tell what the app would have done.
    pub(super) fn compare_outputs(&mut self) -> Going<()> {
        let is_whole = self.differences.is_some() && self.recording.complete && self.recording.crash.is_none();
        let Some(recorded) = self.session.staging.as_mut().filter(|_| is_whole).map(|it| take(&mut it.outputs)) else {
            return Ok(());
        };
        let end = recorded.stored_at.map(|at| self.stepper.device_time(at.max(0) as u64));
        self.session.wait_until(end.unwrap_or(0).max(self.session.now() + AFTERMATH))?;
        recorded.stored_at.map(|_| self.session.read_storage()).transpose()?;
        let live = self.timeline().map(|timeline| take(&mut timeline.outputs)).unwrap_or_default();
        let (last, package) = (self.recording.steps.len() - 1, &self.recording.header.app.package);
        let (found, redactor, ignored) =
            (self.differences.get_or_insert_default(), self.session.redactor(), &self.options.ignore);
        // A step that was skipped may be the one that saves.
        if self.report.steps.iter().all(|step| step.status != StepStatus::Skipped) {
            let typed = self.recording.steps.iter().filter_map(|step| match &step.action {
                Action::Text { edits } => Some(edits.last()?.value.text.as_str()),
                _ => None,
            });
            found.extend(recorded.lost_in(&live, &Vec::from_iter(typed), redactor, ignored));
        }
        if !self.options.is_of_recorded_build(self.recording) {
            found.extend(recorded.against(live, last, redactor, package, ignored));
        }
        Ok(())
    }
}
