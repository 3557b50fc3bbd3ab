//! Our own app. Replaying it makes a JVM load and compile what most apps need.

use std::path::Path;

use retake_device::Device;
use retake_recording::Recording;
use retake_replay::ReplayOptions;
use retake_report::Outcome;

use crate::cache::Cache;
use crate::error::{At, FarmError};
use crate::prepare::{self, RewriteExtras};

/// Our own app, for the demo, the self-test and warming JVMs.
pub const SAMPLE_APK: &[u8] = include_bytes!("../../sample/sample.apk");
/// A recording of that app.
pub const SAMPLE_RECORDING: &[u8] = include_bytes!("../../sample/sample.retake");

/// Installs our own app on a device and replays its recording, which must pass.
pub(crate) fn exercise(device: &mut dyn Device, cache: &Cache) -> Result<(), FarmError> {
    let folder = tempfile::tempdir().at(Path::new("a temporary folder"))?;
    let written = |name, bytes| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).at(&path).map(|()| path)
    };
    let failed = |why: &dyn std::fmt::Display| FarmError::Setup(format!("Retake's own app does not run: {why}"));
    // No tenant has this key, and so none has this build.
    let key = prepare::load_or_make_key(&cache.root().join("sample-key.pem"))?;
    let app =
        prepare::prepare(cache, &written("app.apk", SAMPLE_APK)?, &key, RewriteExtras::default(), &Default::default())?;
    let recording = Recording::open(&written("app.retake", SAMPLE_RECORDING)?).map_err(|why| failed(&why))?;
    device.install(&app.apk).map_err(|why| failed(&why))?;
    let report = retake_replay::replay(device, &recording, &ReplayOptions::default(), folder.path());
    match report.map_err(|_| FarmError::Cancelled)? {
        report if report.outcome == Outcome::Passed => Ok(()),
        report => Err(failed(&report.reason.unwrap_or_default())),
    }
}
