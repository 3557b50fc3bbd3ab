//! One leased job on a host: fetch its inputs, replay, and send what was found.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use retake_device::Cancel;
use retake_device_farm::PreparedApp;
use retake_report::search::Searched;
use retake_report::{Outcome, ReplayReport};
use retake_workers::Task;
use retake_workers::hosting::{Assignment, CANCELLED, REPORT, SearchAssignment, UNREWRITABLE};
use retake_workers::search::{SearchTask, throttled};
use zip::write::SimpleFileOptions;

use super::link::Trouble;
use super::{Host, pause};
use crate::failure::Failure;

/// Also the longest that a cancelled replay goes on.
const BEAT_EVERY: Duration = Duration::from_secs(1);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// Long enough for a server to restart.
const TRIES: u32 = 120;

struct Job<'a> {
    host: &'a Host,
    assignment: &'a Assignment,
    /// Stops the device.
    cancel: Cancel,
    /// The server will take no result either.
    given_up: Cancel,
}

pub(super) fn hold(host: &Host, assignment: &Assignment) {
    let span = tracing::info_span!("job", subject = assignment.subject);
    let job = Job { host, assignment, cancel: Cancel::default(), given_up: Cancel::default() };
    let done = Cancel::default();
    let result = thread::scope(|scope| {
        scope.spawn(|| job.beat(&done));
        let result = span.in_scope(|| catch_unwind(AssertUnwindSafe(|| job.work())));
        done.cancel();
        result.unwrap_or_else(|_| Err(anyhow!("it panicked")))
    });
    span.in_scope(|| match result {
        Ok(outcome) => tracing::info!(device = assignment.device, outcome = outcome.name(), "job finished"),
        Err(_) if host.stopping.is_cancelled() => drop(host.link.hand_back(assignment)),
        Err(_) if job.cancel.is_cancelled() => tracing::info!("the job was cancelled or taken over"),
        // Its lease runs out, and it is tried again.
        Err(error) => tracing::error!(%error, "the job failed"),
    });
}

impl Job<'_> {
    fn beat(&self, done: &Cancel) {
        let every = BEAT_EVERY.min(Duration::from_millis(self.assignment.lease_ms / 4));
        loop {
            pause(every, || done.is_cancelled() || self.host.stopping.is_cancelled());
            if done.is_cancelled() {
                return;
            }
            if self.host.stopping.is_cancelled() {
                break;
            }
            match self.host.link.heartbeat(self.assignment) {
                Err(Trouble::Refused(refusal)) if refusal.code == CANCELLED => self.cancel.cancel(),
                Err(Trouble::Refused(_)) => break,
                Ok(()) | Err(Trouble::Passing(_)) => {}
            }
        }
        self.given_up.cancel();
        self.cancel.cancel();
    }

    fn work(&self) -> anyhow::Result<Outcome> {
        let (folder, Assignment { device, recording_name, .. }) = (tempfile::tempdir()?, self.assignment);
        let (out, zip) = (folder.path().join("out"), folder.path().join("result.zip"));
        std::fs::create_dir(&out)?;
        // The server refuses an app that it cannot rewrite, and would do so again.
        let blame = |error: &anyhow::Error| match error.downcast_ref::<Failure>() {
            Some(failure) if failure.code == UNREWRITABLE => Outcome::Unsupported,
            _ => Outcome::Error,
        };
        let outcome = match &self.assignment.search {
            Some(search) => {
                let mut searched = self
                    .search(search, folder.path(), &out)
                    .unwrap_or_else(|error| Searched::failed(blame(&error), format!("{error:#}")));
                pack(&searched.paths_mut().map(|path| path.clone()).collect::<Vec<_>>(), &searched, &out, &zip)?;
                searched.outcome
            }
            None => {
                let failed =
                    |error| ReplayReport::not_started(device, recording_name, blame(&error), format!("{error:#}"));
                let mut report = self.replay(folder.path(), &out).unwrap_or_else(failed);
                pack(&report.paths_mut().map(|path| path.clone()).collect::<Vec<_>>(), &report, &out, &zip)?;
                report.outcome
            }
        };
        self.patiently(|| self.host.link.finish(self.assignment, &zip))?;
        Ok(outcome)
    }

    fn replay(&self, folder: &Path, out: &Path) -> anyhow::Result<ReplayReport> {
        let (app, recording) = (self.app()?, self.recording(folder)?);
        let Assignment { recording_name, device, first_device, options, serial, .. } = self.assignment;
        let task = Task { recording: &recording, recording_name, device, first_device, options, out };
        self.host.devices.play(&app, &task, serial.as_deref(), &self.cancel)?.ok_or_else(|| Failure::cancelled().into())
    }

    fn search(&self, search: &SearchAssignment, folder: &Path, out: &Path) -> anyhow::Result<Searched> {
        let (app, recording) = (self.app()?, search.has_recording.then(|| self.recording(folder)).transpose()?);
        let progress = throttled(|progress| drop(self.host.link.progress(self.assignment, &progress)));
        let Assignment { device, serial, .. } = self.assignment;
        let task = SearchTask {
            kind: search.kind,
            recording: recording.as_deref(),
            device,
            options: &search.options,
            out,
            progress: &progress,
        };
        let searched = self.host.devices.search_in(&app, &task, serial.as_deref(), &self.cancel)?;
        Ok(searched.unwrap_or_else(|| Searched::cancelled(None)))
    }

    fn app(&self) -> anyhow::Result<PreparedApp> {
        let (Host { link, devices, .. }, assignment) = (self.host, self.assignment);
        let app = self.patiently(|| link.app(assignment))?;
        let fetch =
            |to: &Path| self.patiently(|| link.download(assignment, "job/app/file", to)).map_err(io::Error::other);
        Ok(PreparedApp::new(devices.farm.cached_app(&app.key, &self.cancel, fetch)?, app.report, app.sha256))
    }

    fn recording(&self, folder: &Path) -> Result<PathBuf, Failure> {
        let file = folder.join("recording");
        self.patiently(|| self.host.link.download(self.assignment, "job/recording", &file)).map(|()| file)
    }

    fn patiently<T>(&self, ask: impl Fn() -> Result<T, Trouble>) -> Result<T, Failure> {
        for _ in (0..TRIES).take_while(|_| !self.given_up.is_cancelled()) {
            match ask() {
                Ok(answer) => return Ok(answer),
                Err(Trouble::Refused(failure)) => return Err(failure),
                Err(Trouble::Passing(why)) => tracing::warn!(why, "the server does not answer; trying again"),
            }
            pause(RETRY_EVERY, || self.given_up.is_cancelled());
        }
        Err(anyhow!("the server does not answer").into())
    }
}

fn pack(files: &[String], report: &impl serde::Serialize, out: &Path, to: &Path) -> anyhow::Result<()> {
    let mut zip = zip::ZipWriter::new(io::BufWriter::new(File::create(to)?));
    zip.start_file(REPORT, SimpleFileOptions::default())?;
    serde_json::to_writer(io::BufWriter::new(&mut zip), report)?;
    for name in files.iter().map(|name| name.replace('\\', "/")).collect::<BTreeSet<_>>() {
        let method =
            if name.ends_with(".png") { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        zip.start_file(&name, SimpleFileOptions::default().compression_method(method))?;
        io::copy(&mut File::open(out.join(&name))?, &mut zip)?;
    }
    Ok(io::Write::flush(&mut zip.finish()?)?)
}
