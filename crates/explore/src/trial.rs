//! Does some of a trace's actions again, on a device of its own.

use std::path::Path;

use retake_device::{DeviceError, ProbeSetup, WithheldWrites, WritePolicy};
use retake_record::{Driver, RecordError, RecordOptions, drive, record_driven};
use retake_recording::journal::Crash;
use retake_replay::{SessionError, SessionResult};

use crate::action::Action;
use crate::options::{ExecutionMode, ExploreOptions};
use crate::performer::ActionPerformer;
use crate::slicing::SlicingHint;
use crate::{ExploreContext, unwritable};

/// How long after the last action a crash may come, in milliseconds.
const CRASH_TIMEOUT_MS: u64 = 2000;

/// The actions since the app was started, each with its hint for slicing.
#[derive(Debug, Clone, Default)]
pub(crate) struct ActionTrace {
    pub actions: Vec<Action>,
    pub hints: Vec<SlicingHint>,
}

/// What came of a trial.
#[derive(Default)]
pub(crate) struct TrialOutcome {
    /// The indices of the actions that could be done, until the end.
    pub done: Vec<usize>,
    pub crash: Option<Crash>,
    pub activities: Vec<String>,
    /// Why the device could not go on, if it could not.
    pub gap: Option<String>,
    /// The writes that were withheld. Only a trial that is recorded tells them.
    pub withheld: WithheldWrites,
}

/// One attempt at the `kept` actions of a trace, from a clean start.
pub(crate) struct Trial<'a> {
    pub context: ExploreContext<'a>,
    pub actions: &'a [Action],
    pub kept: &'a [usize],
    pub mode: ExecutionMode,
    /// The index of an action that is done faithfully in any mode.
    pub faithful_index: Option<usize>,
    /// Whether the last action is expected to hang the app.
    pub hangs: bool,
    pub writes: WritePolicy,
}

pub(crate) fn record_options(options: &ExploreOptions) -> RecordOptions {
    RecordOptions { secrets: options.secrets.clone(), state: options.state.clone(), ..RecordOptions::default() }
}

impl Trial<'_> {
    pub fn run(&self) -> Result<TrialOutcome, DeviceError> {
        let (mut device, mut outcome) =
            (self.context.device_factory.device(ProbeSetup::Plain)?, TrialOutcome::default());
        match drive(device.as_mut(), &record_options(self.context.options), |driver| self.play(driver, &mut outcome)) {
            Ok(()) | Err(SessionError::Diverged(_)) => Ok(outcome),
            Err(SessionError::Device(error)) => outcome.ended_by(error),
        }
    }

    /// Runs the trial and records it. The file is there afterwards unless the outcome has a gap.
    pub fn record(&self, file: &Path) -> Result<TrialOutcome, DeviceError> {
        let (mut device, mut outcome) =
            (self.context.device_factory.device(ProbeSetup::Plain)?, TrialOutcome::default());
        let options = record_options(self.context.options);
        let (error, partial) = match record_driven(device.as_mut(), self.context.identity, &options, file, |driver| {
            self.play(driver, &mut outcome)
        }) {
            Ok(recorded) => return Ok(TrialOutcome { crash: recorded.crash, withheld: device.withheld(), ..outcome }),
            Err(RecordError::Device { error, partial }) => (error, partial),
            Err(RecordError::Diverged { reason, partial }) => (DeviceError::Refused(reason), partial),
            Err(error) => return Err(unwritable(error)),
        };
        partial.map(std::fs::remove_file).transpose().map_err(unwritable)?;
        outcome.ended_by(error)
    }

    /// Does the actions. What cannot be done is left out, since what it needed may have been.
    fn play(&self, driver: &mut Driver, outcome: &mut TrialOutcome) -> SessionResult<()> {
        let mut performer = ActionPerformer::new(driver, self.context.options, self.mode);
        performer.writes = self.writes;
        for &index in self.kept {
            outcome.done.push(index);
            if self.hangs && self.kept.last() == Some(&index) {
                performer.driver.provoke_anr();
            }
            match performer.perform(
                &self.actions[index],
                if self.faithful_index == Some(index) { ExecutionMode::Faithful } else { self.mode },
            ) {
                Ok(result) => outcome.activities.extend(result.activities),
                Err(SessionError::Diverged(_)) if index > 0 => {
                    outcome.done.pop();
                    // A search for its target has moved the screen on.
                    if self.mode == ExecutionMode::Approximate
                        && (self.faithful_index == Some(index) || !self.actions[index].has_shortcut())
                    {
                        performer.settle(None)?;
                    }
                }
                Err(stop) => return Err(stop),
            }
        }
        performer.driver.wait(CRASH_TIMEOUT_MS)
    }
}

impl TrialOutcome {
    fn ended_by(self, error: DeviceError) -> Result<Self, DeviceError> {
        match error {
            DeviceError::Crashed(crash) => Ok(Self { crash: Some(crash), ..self }),
            DeviceError::Cancelled => Err(error),
            gap => Ok(Self { gap: Some(gap.to_string()), ..self }),
        }
    }
}
