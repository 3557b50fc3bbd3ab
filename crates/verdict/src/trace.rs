//! All that a replay did and saw, as docs/verdicts.md describes it.

use std::io::{self, BufRead, Write};
use std::sync::Arc;

use retake_privacy::Redactor;
use retake_recording::journal::Crash;
use retake_recording::streams::Ignored;
use retake_recording::{AppIdentity, DeviceInfo, Screen, Tree};
use serde::{Deserialize, Serialize};

use crate::{Outputs, Pixels};

/// The record of one replay, from which its verdict follows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trace {
    pub setup: Setup,
    /// Item `i` is recorded step `i`. In a file each has a line of its own.
    #[serde(skip)]
    pub steps: Vec<StepTrace>,
    pub outputs: Outputs,
    /// What the app met that the device lacks, in words.
    pub gaps: Vec<String>,
    /// The app drew a random number that the recording lacks.
    pub has_fresh_random: bool,
    pub end: End,
}

/// Where and how a recording was replayed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Setup {
    pub device: DeviceInfo,
    pub is_simulated: bool,
    /// The revision of the virtual device.
    pub revision: Option<String>,
    /// Absent if it is not known which build ran.
    pub build: Option<AppIdentity>,
    /// The streams whose real sources answered.
    pub live: Vec<String>,
    /// It is the control whose live clock is only a minute ahead. Any other may be years from the recorded one.
    #[serde(default)]
    pub is_shifted: bool,
    /// The app could reach a server.
    pub has_network: bool,
    /// Each step was due when it was in the recording.
    pub keeps_pace: bool,
    /// When it began, in milliseconds since 1970 by the host's clock.
    pub wall: u64,
    pub strict: bool,
    /// It only serves a search or a later replay, so no more is asked than that each step has its effect.
    pub is_lenient: bool,
    pub expects_crash: bool,
    pub ignored: Vec<Ignored>,
}

/// What a replay did for one step, and what it saw then.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepTrace {
    pub inputs: Vec<TracedInput>,
    pub is_skipped: bool,
    /// How many milliseconds earlier or later than in the recording its screen was read.
    pub lag_ms: u64,
    /// The screen as its own input began, unless that is the one that the step before ended with.
    pub before: Option<Arc<Tree>>,
    /// Absent for a step that was not done, or that the next followed at once.
    pub after: Option<Arc<Tree>>,
    pub pixels: Pixels,
}

/// A gesture, some keys, an edit of text or a change of the device.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TracedInput {
    /// The device's uptime.
    pub at_ms: u64,
    pub what: String,
    /// The replay made it up, to reach a target.
    pub is_speculative: bool,
}

/// How a replay ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum End {
    /// It did every step, and waited for as long as the recording went on.
    Finished,
    /// It did every step, but the events of its race did not change places.
    NotFlipped {
        why: String,
    },
    /// It went no further than a step whose screen contradicted the recording.
    Contradicted,
    /// Its last step could not be done, or was a check that failed.
    Stuck {
        why: String,
    },
    Crashed {
        crash: Crash,
    },
    /// The device could not go on.
    Device {
        why: String,
    },
}

impl Trace {
    /// Writes it as lines of JSON, without secrets and credentials.
    pub fn write(&self, redactor: &Redactor, out: &mut dyn Write) -> io::Result<()> {
        let mut line = |json: serde_json::Result<String>| writeln!(out, "{}", json?);
        let mut head = Self { steps: Vec::new(), outputs: self.outputs.redacted(redactor), ..self.clone() };
        head.gaps.iter_mut().for_each(|gap| *gap = redactor.prose(gap));
        match &mut head.end {
            End::Crashed { crash } => *crash = crash.redacted(redactor),
            End::Stuck { why } | End::Device { why } => *why = redactor.prose(why),
            _ => {}
        }
        line(serde_json::to_string(&head))?;
        for step in &self.steps {
            let mut step = step.with_screens(|screen| redactor.reported_screen(screen));
            step.pixels.unreadable.iter_mut().for_each(|text| *text = redactor.reported_text(text));
            line(serde_json::to_string(&step))?;
        }
        Ok(())
    }

    pub fn read(from: &mut dyn BufRead) -> io::Result<Self> {
        let mut lines = from.lines();
        let head: Self = serde_json::from_str(&lines.next().ok_or(io::ErrorKind::UnexpectedEof)??)?;
        let steps = lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect::<io::Result<_>>()?;
        Ok(Self { steps, ..head })
    }
}

impl StepTrace {
    /// A copy whose screens have been through `edit`, which must leave their nodes in place.
    pub fn with_screens(&self, edit: impl Fn(&mut Screen)) -> Self {
        let edited = |tree: &Arc<Tree>| {
            let mut screen = tree.screen().clone();
            edit(&mut screen);
            Arc::new(Tree::new(screen).expect("its shape is still that of a tree"))
        };
        Self { before: self.before.as_ref().map(edited), after: self.after.as_ref().map(edited), ..self.clone() }
    }
}
