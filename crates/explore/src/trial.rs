//! Does some of a trace's actions again, on a device of its own.

use std::path::Path;

use retake_device::{DeviceError, Setup, Withheld, Writes};
use retake_record::{Driver, RecordError, RecordOptions, drive, record_driven};
use retake_recording::journal::Crash;
use retake_replay::{Going, Stop};

use crate::action::Action;
use crate::hands::{Hands, Mode};
use crate::options::ExploreOptions;
use crate::slicing::Clue;
use crate::{Subject, unwritable};

/// How long after the last action a crash may come, in milliseconds.
const AFTERMATH: u64 = 2000;

#[derive(Debug, Clone, Default)]
pub(crate) struct Trace {
    pub actions: Vec<Action>,
    pub clues: Vec<Clue>,
}

#[derive(Default)]
pub(crate) struct Outcome {
    /// The indices of the actions that could be done, until the end.
    pub done: Vec<usize>,
    pub crash: Option<Crash>,
    pub activities: Vec<String>,
    /// The device could not go on.
    pub gap: Option<String>,
    /// Only a trial that is recorded tells it.
    pub withheld: Withheld,
}

pub(crate) struct Trial<'a> {
    pub subject: Subject<'a>,
    pub actions: &'a [Action],
    pub kept: &'a [usize],
    pub mode: Mode,
    /// This one is done faithfully in any case.
    pub but: Option<usize>,
    /// The last action is expected to hang the app.
    pub hangs: bool,
    pub writes: Writes,
}

pub(crate) fn record_options(options: &ExploreOptions) -> RecordOptions {
    RecordOptions { secrets: options.secrets.clone(), state: options.state.clone(), ..RecordOptions::default() }
}

impl Trial<'_> {
    pub fn run(&self) -> Result<Outcome, DeviceError> {
        let (mut device, mut outcome) = (self.subject.bench.device(Setup::Plain)?, Outcome::default());
        match drive(device.as_mut(), &record_options(self.subject.options), |driver| self.play(driver, &mut outcome)) {
            Ok(()) | Err(Stop::Diverged(_)) => Ok(outcome),
            Err(Stop::Device(error)) => outcome.ended_by(error),
        }
    }

    /// The file is there afterwards unless the outcome has a gap.
    pub fn record(&self, file: &Path) -> Result<Outcome, DeviceError> {
        let (mut device, mut outcome) = (self.subject.bench.device(Setup::Plain)?, Outcome::default());
        let options = record_options(self.subject.options);
        let (error, partial) = match record_driven(device.as_mut(), self.subject.identity, &options, file, |driver| {
            self.play(driver, &mut outcome)
        }) {
            Ok(recorded) => return Ok(Outcome { crash: recorded.crash, withheld: device.withheld(), ..outcome }),
            Err(RecordError::Device { error, partial }) => (error, partial),
            Err(RecordError::Diverged { reason, partial }) => (DeviceError::Refused(reason), partial),
            Err(error) => return Err(unwritable(error)),
        };
        partial.map(std::fs::remove_file).transpose().map_err(unwritable)?;
        outcome.ended_by(error)
    }

    /// What cannot be done is left out, since what it needed may have been.
    fn play(&self, driver: &mut Driver, outcome: &mut Outcome) -> Going<()> {
        let mut hands = Hands::new(driver, self.subject.options, self.mode);
        hands.writes = self.writes;
        for &index in self.kept {
            outcome.done.push(index);
            if self.hangs && self.kept.last() == Some(&index) {
                hands.driver.be_impatient();
            }
            match hands.perform(&self.actions[index], if self.but == Some(index) { Mode::Faithful } else { self.mode })
            {
                Ok(sight) => outcome.activities.extend(sight.activities),
                Err(Stop::Diverged(_)) if index > 0 => {
                    outcome.done.pop();
                    // A search for its target has moved the screen on.
                    if self.mode == Mode::Approximate
                        && (self.but == Some(index) || !self.actions[index].has_shortcut())
                    {
                        hands.rest(None)?;
                    }
                }
                Err(stop) => return Err(stop),
            }
        }
        hands.driver.wait(AFTERMATH)
    }
}

impl Outcome {
    fn ended_by(self, error: DeviceError) -> Result<Self, DeviceError> {
        match error {
            DeviceError::Crashed(crash) => Ok(Self { crash: Some(crash), ..self }),
            DeviceError::Cancelled => Err(error),
            gap => Ok(Self { gap: Some(gap.to_string()), ..self }),
        }
    }
}
