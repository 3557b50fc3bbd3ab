//! Two devices that do what a recording's name says.

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use retake_device::{Cancel, Frame};
use retake_report::search::{SearchProgress, SearchReport, SearchResult};
use retake_report::{Outcome, ReplayReport};
use retake_store::RunOptions;
use retake_workers::{Replayer, SearchTask, Task, Upload};
use serde_json::json;

use crate::client::APK;
use crate::world::eventually;

#[derive(Default)]
pub struct Devices {
    /// The options and the signing key of each replay that has started.
    pub started: Mutex<Vec<(RunOptions, String)>>,
    /// Lets the replays of `waits` pass.
    pub go_on: Cancel,
    pub interrupted: AtomicUsize,
    /// How many of the four pixels are dark in the second frame of `draws`.
    pub dark_pixels: AtomicUsize,
}

impl Devices {
    pub fn starts(&self) -> usize {
        self.started.lock().unwrap().len()
    }
}

impl Replayer for Devices {
    fn capacity(&self) -> usize {
        2
    }

    fn replay(&self, upload: &Upload<'_>, task: &Task<'_>, cancel: &Cancel) -> anyhow::Result<Option<ReplayReport>> {
        assert!(fs::read(upload.apk)? == *APK && fs::metadata(task.recording)?.len() > 0);
        self.started.lock().unwrap().push((task.options.clone(), upload.signing_key.to_owned()));
        let outcome = match task.recording_name {
            "crashes" => Outcome::Crashed,
            "diverges" => Outcome::Diverged,
            "errs" => anyhow::bail!("the device caught fire"),
            "errs-once" if self.starts() == 1 => Outcome::Error,
            "panics" => panic!("a fault of ours"),
            "waits" => {
                eventually(|| (self.go_on.is_cancelled() || cancel.is_cancelled()).then_some(()));
                if cancel.is_cancelled() {
                    self.interrupted.fetch_add(1, Ordering::SeqCst);
                    return Ok(None);
                }
                Outcome::Passed
            }
            _ => Outcome::Passed,
        };
        let mut report = report(task.device, task.recording_name, outcome);
        fs::create_dir(task.out.join("steps"))?;
        for name in report.paths_mut() {
            fs::write(task.out.join(&name), format!("{name} of {} on {}", task.recording_name, task.device))?;
        }
        for (index, step) in report.steps.iter().enumerate() {
            let mut rgba = vec![255; 16];
            rgba[..if index == 1 && task.recording_name == "draws" {
                4 * self.dark_pixels.load(Ordering::SeqCst)
            } else {
                0
            }]
                .fill(0);
            let (mut frame, path) = (Frame::new(4, 1, rgba).unwrap(), task.out.join(step.frame.as_ref().unwrap()));
            frame.text = serde_json::from_value(json!([{ "text": fs::read_to_string(&path)? }]))?;
            fs::write(path, frame.to_png())?;
        }
        if task.recording_name == "escapes" {
            fs::write(task.out.join("../outside"), "not the replay's")?;
            report.log = Some("../outside".to_owned());
        }
        Ok(Some(report))
    }

    /// It reaches the sample app's one activity, and with the seed 13 proves a crash there. With a strategy it waits.
    fn search(&self, _: &Upload<'_>, task: &SearchTask<'_>, cancel: &Cancel) -> anyhow::Result<Option<SearchResult>> {
        (task.progress)(SearchProgress { doing: "Exploring".to_owned(), done: 1, total: 2 });
        if task.options.strategy.is_some() {
            eventually(|| (cancel.is_cancelled() || self.go_on.is_cancelled()).then_some(()));
            if task.options.seed != 13 {
                return Ok(None);
            }
        }
        fs::copy(retake_testkit::checkout().join("sample/sample.retake"), task.out.join("way.retake"))?;
        let finding = json!({
            "verdict": "verified", "reason": "it <b>recurs</b>", "signature": "java.lang.Error in App.tap", "exception": "java.lang.Error",
            "stack": "\0", "recording": "way.retake", "steps": ["Launch the app"], "found_after": 2, "devices": [task.device],
        });
        let report = json!({
            "actions": 2, "activities": {"visited": 1, "total": 1, "missed": []}, "recordings": ["way.retake"], "devices": [],
            "paths": [{"activity": "a.Main", "device": task.device, "recording": "way.retake"}],
            "findings": Vec::from_iter((task.options.seed == 13).then_some(finding)),
        });
        let report: SearchReport = serde_json::from_value(report)?;
        Ok(Some(if cancel.is_cancelled() { SearchResult::cancelled(Some(report)) } else { report.into() }))
    }
}

/// Three steps, of which the last failed unless it passed.
pub fn report(device: &str, recording: &str, outcome: Outcome) -> ReplayReport {
    let failed_step = (outcome != Outcome::Passed).then_some(2);
    let step = |index| {
        json!({
            "description": format!("Tap <b>{index}</b>"),
            "status": if failed_step == Some(index) { "failed" } else { "done" },
            "reason": (failed_step == Some(index)).then_some("the preference \"account\" is ‹private-6›"),
            "adaptations": [],
            "differences": ["the preference \"account\" is \"private-1\", but in the recording it is \"private-2\""],
            "happenings": [{"at_ms": 0, "stream": "network", "text": "POST https://app.example/?private-3", "body": "private-4"}],
            "frame": format!("steps/{index} #.png"),
            "tree": format!("steps/{index}.json"),
        })
    };
    let crash = json!({ "exception": "java.lang.IllegalStateException", "stack": "\0\u{8}\n\tat java.util.List.get(List.java:1)\n\tat App.tap(App.java:7)" });
    let report = json!({
        "device": device,
        "recording": recording,
        "outcome": outcome,
        "reason": failed_step.map(|_| format!("it {}", outcome.name())),
        "crash": (outcome == Outcome::Crashed).then_some(crash),
        "fidelity": { "checked": 3, "matched": 2 },
        "failed_step": failed_step,
        "log": "app.log",
        "typed": [],
        "keyed": [],
        "notices": ["the recording lacks GET https://app.example/?private-5, so it got no network"],
        "steps": [step(0), step(1), step(2)],
    });
    serde_json::from_value(report).unwrap()
}
