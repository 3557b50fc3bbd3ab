//! Replays a flip, and compares what can be seen with the recorded order.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use retake_device::{DeviceError, Frame, ProbeSetup, Probes, WithheldWrites};
use retake_recording::Recording;
use retake_recording::streams::Flip;
use retake_replay::{FlipState, ObservedReplay, Purpose, observe};
use retake_report::search::RaceVerdict;
use retake_report::{CrashReport, Outcome};

use crate::RaceContext;

/// How much longer a second flip dwells, so that what is merely late has come.
const LONG_DWELL_MS: u64 = 20_000;

type Replayed = Result<Arc<ObservedReplay>, DeviceError>;
type ReplayedOnce = Arc<OnceLock<Replayed>>;

/// The verdict on a race, with its reason.
#[derive(Clone)]
pub(crate) struct Judgement {
    pub verdict: RaceVerdict,
    pub reason: String,
    pub harm: Option<Harm>,
}

/// What a flip did that the recorded order does not.
#[derive(Clone)]
pub(crate) struct Harm {
    /// The flip, with what it is expected to change.
    pub flip: Flip,
    pub crash: Option<CrashReport>,
    pub differences: Vec<String>,
    pub frames: [Option<Frame>; 2],
}

/// Runs the flips of one recording, and shares the unflipped replays among them.
pub(crate) struct Verifier<'a> {
    context: RaceContext<'a>,
    recording: &'a Recording,
    /// The replays in the recorded order, by step and dwell.
    unflipped: Mutex<HashMap<(usize, u64), ReplayedOnce>>,
    /// What the first replay that passed could do without.
    usually_withheld: OnceLock<WithheldWrites>,
    pub flips: AtomicUsize,
}

impl Judgement {
    pub fn new(verdict: RaceVerdict, reason: impl Into<String>) -> Self {
        Self { verdict, reason: reason.into(), harm: None }
    }
}

impl<'a> Verifier<'a> {
    pub fn new(context: RaceContext<'a>, recording: &'a Recording) -> Self {
        Self {
            context,
            recording,
            unflipped: Mutex::default(),
            usually_withheld: OnceLock::new(),
            flips: AtomicUsize::new(0),
        }
    }

    pub fn replay(&self, probes: Probes, purpose: Purpose) -> Result<ObservedReplay, DeviceError> {
        let mut device = self.context.device_factory.device(ProbeSetup::Probed(probes))?;
        let observed = observe(device.as_mut(), self.recording, &self.context.options.replay, purpose);
        let mut observed = observed.map_err(|_| DeviceError::Cancelled)?;
        let (report, withheld) = (&mut observed.report, device.withheld());
        if report.outcome == Outcome::Passed {
            self.usually_withheld.get_or_init(|| withheld);
        } else if let Some(notice) = withheld.beyond(self.usually_withheld.get().unwrap_or(&WithheldWrites::default()))
        {
            let reason = format!("it went wrong after {notice}");
            (report.outcome, report.reason, report.crash) = (Outcome::Unsupported, Some(reason), None);
        }
        Ok(observed)
    }

    /// Flips a race, and judges what comes of it. `sites` are the keys of the accesses that the two events made in the
    /// trace.
    pub fn judge(&self, flip: &Flip, sites: &BTreeSet<i32>) -> Result<Judgement, DeviceError> {
        self.flips.fetch_add(1, Ordering::Relaxed);
        let flipped = self.replay(Probes::Counts, Purpose::Flip(flip))?;
        let why = || flipped.report.reason.clone().unwrap_or_default();
        match (flipped.report.outcome, flipped.flip) {
            (Outcome::Error | Outcome::Unsupported, _) => return Ok(Judgement::new(RaceVerdict::Undecided, why())),
            (_, FlipState::NotReached) => {
                return Ok(Judgement::new(RaceVerdict::Undecided, FlipState::NotReached.words()));
            }
            (_, FlipState::Flipped) | (Outcome::Crashed, FlipState::Held) => {}
            (_, FlipState::Late) => {
                return Ok(Judgement::new(
                    RaceVerdict::Impossible,
                    "while the first event was held, the second did not come; it came after it",
                ));
            }
            (Outcome::Diverged, FlipState::Held) => {
                return Ok(Judgement::new(
                    RaceVerdict::Impossible,
                    format!("while the first event is held, the person cannot go on: {}", why()),
                ));
            }
            _ => {
                return Ok(Judgement::new(
                    RaceVerdict::Undecided,
                    "the second event came neither during the hold nor after it",
                ));
            }
        }
        let usual = self.unflipped(flip)?;
        if harm(&usual, &usual, &flipped, flip).is_some()
            && let Some(judgement) = self.confirm(flip, &usual, &flipped)?
        {
            return Ok(judgement);
        }
        Ok(if usual.checkpoints.is_empty() || flipped.checkpoints.is_empty() {
            Judgement::new(
                RaceVerdict::Undecided,
                format!("it ended before the two orders could be compared: {}", why()),
            )
        } else if takes_other_branch(&usual, &flipped, sites) {
            Judgement::new(RaceVerdict::Guarded, "flipped, a branch goes the other way, and nothing visible differs")
        } else {
            Judgement::new(
                RaceVerdict::Invisible,
                "flipped, the same code runs in another order, and nothing visible differs",
            )
        })
    }

    fn unflipped(&self, flip: &Flip) -> Replayed {
        let cell = Arc::clone(
            self.unflipped.lock().unwrap_or_else(PoisonError::into_inner).entry((flip.step, flip.dwell)).or_default(),
        );
        let unheld = Flip { hold: None, free_from: flip.step, ..flip.clone() };
        cell.get_or_init(|| self.replay(Probes::Counts, Purpose::Flip(&unheld)).map(Arc::new)).clone()
    }

    /// Does both orders again, with more time. `None` if what differed was only late, or differs anyway.
    fn confirm(
        &self,
        flip: &Flip,
        usual: &ObservedReplay,
        first: &ObservedReplay,
    ) -> Result<Option<Judgement>, DeviceError> {
        let has_crashed = first.report.outcome == Outcome::Crashed;
        let flip = Flip { dwell: flip.dwell + if has_crashed { 0 } else { LONG_DWELL_MS }, ..flip.clone() };
        let unflipped = self.replay(Probes::Counts, Purpose::Flip(&Flip { hold: None, ..flip.clone() }))?;
        let flipped = self.replay(Probes::Counts, Purpose::Flip(&flip))?;
        let undecided = |why: &str| Some(Judgement::new(RaceVerdict::Undecided, why));
        Ok(match harm(usual, &unflipped, &flipped, &flip) {
            _ if flipped.flip != first.flip => undecided("a second flip went another way than the first"),
            Some(Harm { crash: Some(crash), .. }) if crash.exception == "ANR" && flipped.flip != FlipState::Flipped => {
                undecided("the hold itself may have hung the app")
            }
            Some(harm) => {
                let reason = harm.crash.as_ref().map_or_else(
                    || harm.differences[0].clone(),
                    |crash| format!("the app crashes with {}", crash.exception),
                );
                Some(Judgement {
                    verdict: RaceVerdict::Harmful,
                    reason: format!("flipped, {reason}"),
                    harm: Some(harm),
                })
            }
            None if has_crashed => undecided("the app crashed, but not in each flipped replay and only in those"),
            None => None,
        })
    }
}

/// How `flipped` is worse than `unflipped`, but for what `usual` differs in too.
fn harm(usual: &ObservedReplay, unflipped: &ObservedReplay, flipped: &ObservedReplay, flip: &Flip) -> Option<Harm> {
    let frame =
        |of: &ObservedReplay, moment: usize| of.checkpoints.get(moment).and_then(|checkpoint| checkpoint.frame.clone());
    let mut harm = Harm {
        flip: flip.clone(),
        crash: None,
        differences: Vec::new(),
        frames: [frame(unflipped, 0), frame(flipped, 0)],
    };
    if let Some(crash) = &flipped.report.crash {
        let is_usual = [usual, unflipped]
            .iter()
            .any(|other| other.report.crash.as_ref().is_some_and(|other| other.exception == crash.exception));
        return (!is_usual).then(|| Harm { crash: Some(crash.clone()), ..harm });
    }
    for (moment, (before, after)) in unflipped.checkpoints.iter().zip(&flipped.checkpoints).enumerate() {
        let noise = usual.checkpoints.get(moment).map(|other| other.differences(before)).unwrap_or_default();
        harm.flip.expected[moment] = before
            .differences(after)
            .difference(&noise)
            .map(|key| (key.clone(), before.facts.get(key).cloned()))
            .collect();
        harm.differences.extend(after.against(&harm.flip.expected[moment]));
        if !harm.differences.is_empty() {
            return Some(Harm { frames: [frame(unflipped, moment), frame(flipped, moment)], ..harm });
        }
    }
    let gets_further = |other: &&ObservedReplay| {
        other.report.outcome == Outcome::Passed || other.report.steps.len() > flipped.report.steps.len()
    };
    harm.differences.extend(flipped.report.reason.clone());
    (flipped.report.outcome == Outcome::Diverged && [usual, unflipped].iter().all(gets_further)).then_some(harm)
}

/// Whether one of the two events has left an access out, or code has run that otherwise does not.
fn takes_other_branch(usual: &ObservedReplay, flipped: &ObservedReplay, sites: &BTreeSet<i32>) -> bool {
    let [before, after] = [usual, flipped].map(|observed| {
        let mut counts = HashMap::<i32, u64>::new();
        observed
            .probed
            .iter()
            .flat_map(|probed| &probed.hits)
            .for_each(|&(key, count)| *counts.entry(key).or_default() += u64::from(count));
        counts
    });
    sites.iter().any(|key| after.get(key) < before.get(key)) || after.keys().any(|key| !before.contains_key(key))
}
