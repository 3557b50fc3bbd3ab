//! The verdict on stored traces of real apps, as they are and with one thing changed. No device is needed.
//!
//! Each folder of `tests/fixtures` has a flow, its recording from a phone without frames, and the traces of replays on
//! that phone and on a tablet. `scripts/record-traces` makes them again, as it must once the agent reports other trees.
//! `sunflower` is made of AndroidX views (Sunflower, by Google, Apache License 2.0) and `squircle` of Compose (Squircle
//! Shape, by Stoyan Vuchev, MIT License); their traces hold those apps' texts. The others are this project's own apps.
#![allow(clippy::unwrap_used)]

mod outputs;
mod screens;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use flate2::read::GzDecoder;
use retake_privacy::{Redactor, Secrets};
use retake_recording::Recording;
use retake_verdict::{Conclusion, Judge, Outputs, RecordedScreens, Trace};

const APPS: [&str; 5] = ["checkout", "sample", "squircle", "sunflower", "toasts"];
const DEVICES: [&str; 2] = ["pixel-8", "pixel-tablet"];

/// A recording with the trace of one replay of it.
struct Fixture {
    name: String,
    recording: Recording,
    recorded: Outputs,
    screens: RecordedScreens,
    trace: Trace,
}

/// A trace with one thing changed, and what that is in words.
type Mutant = (String, Trace);

impl Fixture {
    fn open(app: &str, device: &str) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(app);
        let recording = Recording::open(&folder.join("take.retake")).unwrap();
        let file = File::open(folder.join(format!("{device}.jsonl.gz"))).unwrap();
        Self {
            name: format!("{app} on {device}"),
            recorded: Outputs::of(&recording, &Secrets::default()).unwrap(),
            screens: RecordedScreens::default(),
            trace: Trace::read(&mut BufReader::new(GzDecoder::new(file))).unwrap(),
            recording,
        }
    }

    fn conclusion(&self, trace: &Trace) -> Conclusion {
        let (recording, screens) = (&self.recording, &self.screens);
        let judge = Judge { recording, setup: &trace.setup, redactor: &Redactor::default(), screens };
        judge.verdict(&self.recorded, trace).unwrap().conclusion()
    }

    /// Returns the trace as another build would have left it, after `change`.
    fn mutated(&self, change: impl FnOnce(&mut Trace)) -> Trace {
        let mut trace = self.trace.clone();
        trace.setup.build.as_mut().unwrap().sha256 = None;
        change(&mut trace);
        trace
    }
}

fn fixtures() -> impl Iterator<Item = Fixture> {
    APPS.into_iter().flat_map(|app| DEVICES.map(|device| Fixture::open(app, device)))
}

/// Asserts that no mutant passes. There must be `least` in all, so that a test cannot pass by finding nothing to
/// change.
#[track_caller]
fn none_is_green(least: usize, mutants: impl Fn(&Fixture) -> Vec<Mutant>) {
    let (mut count, mut green) = (0, Vec::new());
    for fixture in fixtures() {
        for (what, trace) in mutants(&fixture) {
            count += 1;
            if let Conclusion::Passed { .. } = fixture.conclusion(&trace) {
                green.push(format!("{}: {what}", fixture.name));
            }
        }
    }
    println!("{count} mutants");
    assert!(green.is_empty(), "{} of {count} mutants pass:\n{}", green.len(), green.join("\n"));
    assert!(count >= least, "there are only {count} mutants");
}

/// Returns the text with its last digit changed, if it has one.
fn with_another_digit(text: &str) -> Option<String> {
    let at = text.rfind(|c: char| c.is_ascii_digit())?;
    Some(format!("{}{}{}", &text[..at], (text.as_bytes()[at] - b'0' + 1) % 10, &text[at + 1..]))
}

#[test]
fn every_unchanged_trace_passes_whichever_build_left_it() {
    for fixture in fixtures() {
        for trace in [&fixture.trace, &fixture.mutated(|_| {})] {
            assert_eq!(fixture.conclusion(trace), Conclusion::Passed { note: None }, "{}", fixture.name);
        }
    }
}

#[test]
fn a_trace_that_lacks_its_last_steps_is_never_green() {
    none_is_green(30, |fixture| {
        let cut = |kept| (format!("{kept} steps are left"), fixture.mutated(|trace| trace.steps.truncate(kept)));
        (0..fixture.trace.steps.len()).map(cut).collect()
    });
}

#[test]
fn a_trace_with_a_gap_of_the_device_is_never_green() {
    none_is_green(10, |fixture| {
        vec![("a gap".to_owned(), fixture.mutated(|trace| trace.gaps.push("the app asked for Bluetooth".to_owned())))]
    });
}
