//! Ten recordings on six devices: in one command, and in a cold process each. The results must be alike.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rayon::prelude::*;
use serde_json::Value;

use crate::Sample;
use crate::apps::Subject;
use crate::process::{retake, timed};

const DEVICES: [&str; 6] = ["pixel-8", "small-phone", "pixel-5", "pixel-fold", "nexus-7", "pixel-tablet"];

/// Also says how alike they were.
pub fn measure(subject: &Subject) -> anyhow::Result<(Sample, String)> {
    let wanted: Vec<_> = (0..10).map(|number| (number % 3 * 2, 4 + number / 3, None)).collect();
    let (files, out) = (subject.recordings(&wanted)?, tempfile::tempdir()?);
    let (ours, warm) = timed(|| replay(subject, &files, &DEVICES, &out.path().join("all")))?;
    let pairs: Vec<_> = files.chunks(1).flat_map(|file| DEVICES.chunks(1).map(move |device| (file, device))).collect();
    // As many at once as the one command runs.
    let alone = pairs.par_iter().with_max_len(1).enumerate();
    let alone =
        alone.map(|(number, (file, device))| replay(subject, file, device, &out.path().join(number.to_string())));
    let (baseline, cold) = timed(|| Ok(alone.collect::<anyhow::Result<Vec<_>>>()?.concat()))?;

    let (mut verdicts, mut passed, mut all, mut equal) = (0, 0, 0, [0; 2]);
    for (warm, cold) in warm.iter().zip(&cold) {
        verdicts += usize::from(warm["outcome"] == cold["outcome"]);
        passed += usize::from(warm["outcome"] == "passed");
        for (warm, cold) in steps(warm).zip(steps(cold)) {
            all += 1;
            for (kind, equal) in ["tree", "frame"].into_iter().zip(&mut equal) {
                let read = |step: &Value| anyhow::Ok(fs::read(step[kind].as_str().context("a step has no file")?)?);
                *equal += usize::from(read(warm)? == read(cold)?);
            }
        }
    }
    let ([trees, frames], replays) = (equal, pairs.len());
    let likeness = format!(
        "{passed} of {replays} replays passed; warm and cold agree in {verdicts} verdicts, \
         and in {trees} trees and {frames} frames of {all}"
    );
    Ok((Sample { what: "10 recordings × 6 devices", ours, baseline: Some(baseline) }, likeness))
}

fn steps(replay: &Value) -> impl Iterator<Item = &Value> {
    replay["steps"].as_array().into_iter().flatten()
}

fn replay(subject: &Subject, files: &[PathBuf], devices: &[&str], out: &Path) -> anyhow::Result<Vec<Value>> {
    let mut command = retake();
    command.args(["replay", "--json", "--out"]).arg(out).arg(&subject.apk).args(files);
    let printed = command.args(devices.iter().flat_map(|device| ["--device", device])).output()?.stdout;
    Ok(serde_json::from_value(serde_json::from_slice::<Value>(&printed)?["replays"].take())?)
}
