//! Settles the verdict on another build or device, by control replays on the device that made the recording.

use chrono::Utc;
use retake_device::{Device, DeviceError};
use retake_recording::{AppIdentity, Recording};
use retake_report::{Outcome, ReplayReport, StepStatus};

use super::{Cancelled, Observed, Purpose, observe};
use crate::comparison::{Difference, Subject, Versions, recurring};
use crate::options::{Pace, ReplayOptions};

/// A time to the second changes, and a date stays exact. An animation is seen a frame or two later.
const SHIFTS: [Shift; 2] = [Shift { clock: 1001, pause: 17 }, Shift { clock: 2003, pause: 34 }];
/// A step lists no more than these.
const MAX_LISTED: usize = 10;

/// How a control differs from the recording, in milliseconds. One whose clock is shifted has other random numbers too.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shift {
    pub(super) clock: i64,
    /// After each step, before its screen is compared.
    pub(super) pause: u64,
}

/// Opens the device that the recording was made on, with the replayed build.
pub type OwnDevice<'a> = &'a dyn Fn() -> Result<Box<dyn Device + Send>, DeviceError>;

/// A replay whose steps are done, but whose differences from the recording have yet to be judged.
pub struct Unsettled {
    pub(super) observed: Observed,
    pub(super) locale: String,
}

impl Unsettled {
    /// A difference fails it if each control has that too. The replay's own device may be let go first.
    pub fn settle(
        self,
        recording: &Recording,
        options: &ReplayOptions,
        build: &AppIdentity,
        own_device: OwnDevice,
    ) -> Result<ReplayReport, Cancelled> {
        let (Observed { mut report, differences, .. }, versions) =
            (self.observed, Versions([&recording.header.app, build]));
        let seen: Vec<_> = differences.into_iter().filter_map(|one| versions.excuse(one)).collect();
        let Some(own) =
            recording.header.device.as_ref().filter(|_| report.outcome == Outcome::Passed && !seen.is_empty())
        else {
            return Ok(report);
        };
        let options = ReplayOptions { pace: Pace::Recorded, strict: false, ..options.clone() };
        let mut controls = Controls { recording, options: &options, own_device, gap: None };
        let (mut left, mut lost) = (seen.clone(), None);
        let is_translated = !own.locale.eq_ignore_ascii_case(&self.locale);
        if own.name != report.device {
            let (found, reached) = controls.replay(Shift::default(), &seen)?;
            let is_lost = |one: &&Difference| one.subject == Subject::Lost;
            lost = seen
                .iter()
                .find(is_lost)
                .filter(|_| reached == usize::MAX && found.iter().find(is_lost).is_none())
                .cloned();
            left = found.into_iter().filter_map(|one| versions.excuse(one)).collect();
            left.retain(|one| one.step() < reached && one.clone().shared_with(&seen, is_translated).is_some());
        }
        left.retain(|one| one.subject != Subject::Lost);
        for shift in SHIFTS {
            if !left.is_empty() {
                let (found, reached) = controls.replay(shift, &left)?;
                left.retain(|one| one.step() < reached);
                left = left.into_iter().filter_map(|one| recurring(one, &found, Utc::now())).collect();
            }
        }
        // What was shared may have been only the volatile part.
        let left: Vec<_> =
            left.into_iter().filter_map(|one| one.shared_with(&seen, is_translated)).chain(lost).collect();
        if let Some(step) = left.iter().map(Difference::step).min() {
            fail(&mut report, step, left.iter().filter(|one| one.step() == step).map(Difference::to_string).collect());
        } else if let Some(gap) = controls.gap {
            (report.outcome, report.reason) =
                (Outcome::Inconclusive, Some(format!("{gap}; record it again with this build")));
        }
        Ok(report)
    }
}

struct Controls<'a> {
    recording: &'a Recording,
    options: &'a ReplayOptions,
    own_device: OwnDevice<'a>,
    /// The first difference that a control did not get far enough to judge, in words.
    gap: Option<String>,
}

impl Controls<'_> {
    /// Gives its differences, and how many steps it compared.
    fn replay(&mut self, shift: Shift, asked: &[Difference]) -> Result<(Vec<Difference>, usize), Cancelled> {
        let (found, reached, why) = match (self.own_device)() {
            Ok(mut device) => {
                let Observed { report, differences, .. } =
                    observe(device.as_mut(), self.recording, self.options, Purpose::Control(shift))?;
                let reached =
                    if report.outcome == Outcome::Passed { usize::MAX } else { report.failed_step.unwrap_or(0) };
                (differences, reached, report.reason.unwrap_or_default())
            }
            Err(DeviceError::Cancelled) => return Err(Cancelled),
            Err(error) => (Vec::new(), 0, error.to_string()),
        };
        if let Some(open) =
            asked.iter().find(|one| reached != usize::MAX && (one.step() >= reached || !one.is_of_a_step()))
        {
            let step = open.step() + 1;
            self.gap.get_or_insert(format!(
                "after step {step} {open}, and a control replay could not tell why, since it ended early: {why}"
            ));
        }
        Ok((found, reached))
    }
}

/// Ends the report at the step.
fn fail(report: &mut ReplayReport, index: usize, differences: Vec<String>) {
    report.steps.truncate(index + 1);
    let Some((step, why)) = report.steps.last_mut().zip(differences.first()) else { return };
    report.reason = Some(format!("step {} ({}): {why}", index + 1, step.description));
    (report.outcome, report.failed_step, report.last_frame) = (Outcome::Diverged, Some(index), step.frame.clone());
    (step.status, step.reason) = (StepStatus::Failed, Some(why.clone()));
    (step.expected_frame, step.expected_tree) = (step.recorded_frame.clone(), step.recorded_tree.clone());
    step.differences = differences.into_iter().take(MAX_LISTED).collect();
}
