//! Defines the trace, which holds all that a replay did and saw, and its file. See docs/verdicts.md.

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
    /// What happened in each step that the replay began, by the recorded step's index. In a file each has a line of its
    /// own.
    #[serde(skip)]
    pub steps: Vec<StepTrace>,
    pub outputs: Outputs,
    /// The features that the app used and the device lacks, in words.
    pub gaps: Vec<String>,
    /// Whether the app drew a random number that the recording lacks.
    pub has_fresh_random: bool,
    pub end: End,
}

/// Where and how a recording was replayed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Setup {
    pub device: DeviceInfo,
    /// Whether the replay ran on a virtual device, in simulated time.
    pub is_simulated: bool,
    /// The revision of the virtual device.
    pub revision: Option<String>,
    /// The build that ran, if that is known.
    pub build: Option<AppIdentity>,
    /// The streams whose real sources answered.
    pub live: Vec<String>,
    /// Whether this is the calibration replay whose live clock is only a minute ahead. Any other live clock may be
    /// years from the recorded one.
    #[serde(default)]
    pub is_shifted: bool,
    /// Whether the app could reach a server.
    pub has_network: bool,
    /// Whether each step was due at the time at which it came in the recording.
    pub keeps_pace: bool,
    /// When the replay began, in milliseconds since 1970 by the host's clock.
    pub wall: u64,
    /// Whether every known difference fails the replay, even one that is waived (`--strict`).
    pub strict: bool,
    /// Whether the replay only serves a search or a later replay, so that each step need only have its effect.
    pub is_lenient: bool,
    /// Whether the replay passes only if the recorded crash recurs (`--expect crash`).
    pub expects_crash: bool,
    pub ignored: Vec<Ignored>,
}

/// What a replay did for one step, and what it saw then.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepTrace {
    pub inputs: Vec<TracedInput>,
    pub is_skipped: bool,
    /// How many milliseconds earlier or later than in the recording the step's screen was read.
    pub lag_ms: u64,
    /// The screen as the step's own input began, unless that is the one that the step before ended with.
    pub before: Option<Arc<Tree>>,
    /// The screen after the step. It is `None` if the step was not done, or the next one followed at once.
    pub after: Option<Arc<Tree>>,
    pub pixels: Pixels,
}

/// One input that a replay gave the app: a gesture, some keys, an edit of text or a change of the device.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TracedInput {
    /// When the input was given, by the device's uptime.
    pub at_ms: u64,
    pub what: String,
    /// Whether the replay inserted the input in order to reach a target.
    pub is_speculative: bool,
}

/// How a replay ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum End {
    /// The replay did every step, and waited for as long as the recording went on.
    Finished,
    /// The replay did every step, but the events of its race did not change places.
    NotFlipped {
        why: String,
    },
    /// The replay stopped at a step whose screen contradicted the recording.
    Contradicted,
    /// The replay's last step could not be done, or was a check that failed.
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
    /// Writes the trace as lines of JSON, without secrets and credentials.
    pub fn write(&self, redactor: &Redactor, out: &mut dyn Write) -> io::Result<()> {
        let mut line = |json: serde_json::Result<String>| writeln!(out, "{}", json?);
        let mut head = Self { steps: Vec::new(), outputs: self.outputs.redacted(redactor), ..self.clone() };
        head.gaps.iter_mut().for_each(|gap| *gap = redactor.prose(gap));
        match &mut head.end {
            End::Crashed { crash } => *crash = crash.redacted(redactor),
            End::Stuck { why } | End::Device { why } | End::NotFlipped { why } => *why = redactor.prose(why),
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

    /// Reads a trace that [`Self::write`] wrote.
    pub fn read(from: &mut dyn BufRead) -> io::Result<Self> {
        let mut lines = from.lines();
        let head: Self = serde_json::from_str(&lines.next().ok_or(io::ErrorKind::UnexpectedEof)??)?;
        let steps = lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect::<io::Result<_>>()?;
        Ok(Self { steps, ..head })
    }
}

impl StepTrace {
    /// Returns a copy whose screens have been through `edit`, which must leave their nodes in place.
    pub fn with_screens(&self, edit: impl Fn(&mut Screen)) -> Self {
        let edited = |tree: &Arc<Tree>| {
            let mut screen = tree.screen().clone();
            edit(&mut screen);
            Arc::new(Tree::new(screen).expect("its shape is still that of a tree"))
        };
        Self { before: self.before.as_ref().map(edited), after: self.after.as_ref().map(edited), ..self.clone() }
    }
}
