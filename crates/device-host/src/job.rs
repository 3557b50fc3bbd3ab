//! One leased job on a host: fetch its inputs, replay, and send what was found.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use retake_client::Refusal;
use retake_device::Cancel;
use retake_device_farm::PreparedApp;
use retake_report::search::SearchResult;
use retake_report::{Outcome, ReplayReport};
use retake_runner::Runner;
use retake_workers::hosting::{Assignment, CANCELLED, REPORT, SearchAssignment, UNREWRITABLE};
use retake_workers::search::throttled;
use retake_workers::{SearchTask, Task};
use zip::write::SimpleFileOptions;

use crate::connection::{Connection, RequestError};
use crate::wait::pause;

/// How often the lease is renewed, which is also the longest that a cancelled replay goes on.
const HEARTBEAT_EVERY: Duration = Duration::from_secs(1);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// How often a request is tried, which is long enough for a server to restart.
const TRIES: u32 = 120;

struct Job<'a> {
    server: &'a Connection,
    runner: &'a Runner,
    assignment: &'a Assignment,
    /// Set when the host gives up all its jobs.
    stopping: &'a Cancel,
    /// Set to stop the device.
    cancel: Cancel,
    /// Set when the server will take no result either.
    given_up: Cancel,
}

/// Runs a job and renews its lease meanwhile. Once `stopping` is set, the job is handed back.
pub(crate) fn run(server: &Connection, runner: &Runner, assignment: &Assignment, stopping: &Cancel) {
    let span = tracing::info_span!("job", subject = assignment.subject);
    let job = Job { server, runner, assignment, stopping, cancel: Cancel::default(), given_up: Cancel::default() };
    let done = Cancel::default();
    let result = thread::scope(|scope| {
        scope.spawn(|| job.renew_lease(&done));
        let result = span.in_scope(|| catch_unwind(AssertUnwindSafe(|| job.work())));
        done.cancel();
        result.unwrap_or_else(|_| Err(anyhow!("it panicked")))
    });
    span.in_scope(|| match result {
        Ok(outcome) => tracing::info!(device = assignment.device, outcome = outcome.name(), "job finished"),
        Err(_) if stopping.is_cancelled() => drop(server.hand_back(assignment)),
        Err(_) if job.cancel.is_cancelled() => tracing::info!("the job was cancelled or taken over"),
        // Its lease runs out, and it is tried again.
        Err(error) => tracing::error!(%error, "the job failed"),
    });
}

impl Job<'_> {
    fn renew_lease(&self, done: &Cancel) {
        let every = HEARTBEAT_EVERY.min(Duration::from_millis(self.assignment.lease_ms / 4));
        loop {
            pause(every, || done.is_cancelled() || self.stopping.is_cancelled());
            if done.is_cancelled() {
                return;
            }
            if self.stopping.is_cancelled() {
                break;
            }
            match self.server.heartbeat(self.assignment) {
                Err(RequestError::Refused(refusal)) if refusal.code == CANCELLED => self.cancel.cancel(),
                Err(RequestError::Refused(_)) => break,
                Ok(()) | Err(RequestError::Transient(_)) => {}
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
        let outcome_of = |error: &anyhow::Error| match error.downcast_ref::<Refusal>() {
            Some(refusal) if refusal.code == UNREWRITABLE => Outcome::Unsupported,
            _ => Outcome::Error,
        };
        let outcome = match &self.assignment.search {
            Some(search) => {
                let mut searched = self
                    .search(search, folder.path(), &out)
                    .unwrap_or_else(|error| SearchResult::failed(outcome_of(&error), format!("{error:#}")));
                pack(&searched.paths_mut().map(|path| path.clone()).collect::<Vec<_>>(), &searched, &out, &zip)?;
                searched.outcome
            }
            None => {
                let failed =
                    |error| ReplayReport::not_started(device, recording_name, outcome_of(&error), format!("{error:#}"));
                let mut report = self.replay(folder.path(), &out).unwrap_or_else(failed);
                pack(&report.paths_mut().map(|path| path.clone()).collect::<Vec<_>>(), &report, &out, &zip)?;
                report.outcome
            }
        };
        self.with_retries(|| self.server.finish(self.assignment, &zip))?;
        Ok(outcome)
    }

    fn replay(&self, folder: &Path, out: &Path) -> anyhow::Result<ReplayReport> {
        let (app, recording) = (self.app()?, self.recording(folder)?);
        let Assignment { recording_name, device, first_device, options, serial, .. } = self.assignment;
        let task = Task { recording: &recording, recording_name, device, first_device, options, out };
        self.runner.replay_prepared(&app, &task, serial.as_deref(), &self.cancel)?.ok_or_else(|| anyhow!("cancelled"))
    }

    fn search(&self, search: &SearchAssignment, folder: &Path, out: &Path) -> anyhow::Result<SearchResult> {
        let (app, recording) = (self.app()?, search.has_recording.then(|| self.recording(folder)).transpose()?);
        let progress = throttled(|progress| drop(self.server.progress(self.assignment, &progress)));
        let Assignment { device, serial, .. } = self.assignment;
        let task = SearchTask {
            kind: search.kind,
            recording: recording.as_deref(),
            device,
            options: &search.options,
            out,
            progress: &progress,
        };
        let searched = self.runner.search_prepared(&app, &task, serial.as_deref(), &self.cancel)?;
        Ok(searched.unwrap_or_else(|| SearchResult::cancelled(None)))
    }

    fn app(&self) -> anyhow::Result<PreparedApp> {
        let Self { server, runner, assignment, .. } = *self;
        let app = self.with_retries(|| server.app(assignment))?;
        let fetch =
            |to: &Path| self.with_retries(|| server.download(assignment, "job/app/file", to)).map_err(io::Error::other);
        Ok(PreparedApp::new(runner.farm.cached_app(&app.key, &self.cancel, fetch)?, app.report, app.sha256))
    }

    fn recording(&self, folder: &Path) -> anyhow::Result<PathBuf> {
        let file = folder.join("recording");
        self.with_retries(|| self.server.download(self.assignment, "job/recording", &file)).map(|()| file)
    }

    fn with_retries<T>(&self, ask: impl Fn() -> Result<T, RequestError>) -> anyhow::Result<T> {
        for _ in (0..TRIES).take_while(|_| !self.given_up.is_cancelled()) {
            match ask() {
                Ok(answer) => return Ok(answer),
                Err(RequestError::Refused(refusal)) => return Err(refusal.into()),
                Err(RequestError::Transient(why)) => tracing::warn!(why, "the server does not answer; trying again"),
            }
            pause(RETRY_EVERY, || self.given_up.is_cancelled());
        }
        Err(anyhow!("the server does not answer"))
    }
}

/// Writes the zip of a result: its report, and the files in `out` that the report names.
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
