//! Recordings that are being made on this server. Each is stored when it ends, however it ends.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use actix_web::http::StatusCode;
use retake_device::{Cancel, Profile};
use retake_live::{LiveCommand, LiveView, NextPage};
use retake_network::HostPattern;
use retake_store::{Build, DraftFolder, NewRun, OrgId, RunOptions, Store, StoredFile, Tenant};

use super::Subject;
use super::link::{self, BrowserEnd, DeviceEnd};
use crate::problem::{Problem, Result};

/// How long a device waits for its browser to come back.
const BROWSER_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// How long a browser can come back to learn how a recording ended.
const KEPT_FOR: Duration = Duration::from_secs(60 * 60);
const CHECK_EVERY: Duration = Duration::from_millis(50);

/// A machine with devices that a person can drive.
pub trait RecordingDevices: Send + Sync {
    /// How many people can record at once.
    fn capacity(&self) -> usize;

    /// Records a person, and returns when the person stops or the app crashes.
    fn record(
        &self,
        task: &RecordingTask<'_>,
        commands: Receiver<LiveCommand>,
        watcher: &dyn LiveView,
    ) -> Result<(), RecordingFailure>;

    /// Hears of each new build, with its organization's key as PEM text. It must return at once.
    fn expect(&self, _apk: StoredFile, _signing_key: String) {}
}

/// One app to record on one device.
pub struct RecordingTask<'a> {
    /// The app, as it was uploaded.
    pub apk: &'a Path,
    /// The organization's key, as PEM text.
    pub signing_key: &'a str,
    pub profile: &'a Profile,
    pub allowed_hosts: &'a [HostPattern],
    /// The recording to write. A draft that is left beside it is sealed and stored too.
    pub out: &'a Path,
}

/// Why a recording did not end well.
pub struct RecordingFailure {
    pub reason: String,
    /// A recording of what was done until then.
    pub partial: Option<PathBuf>,
}

/// What a member asked to record.
pub(crate) struct RecordingRequest {
    pub tenant: Tenant,
    pub build: Build,
    pub subject: Subject,
    pub profile: Profile,
    pub allowed_hosts: Vec<String>,
    pub folder: DraftFolder,
    pub origin: String,
}

/// The recordings that this process is making, or has lately made.
#[derive(Default)]
pub(crate) struct LiveRecordings {
    pub devices: OnceLock<Arc<dyn RecordingDevices>>,
    all: Mutex<HashMap<String, Entry>>,
}

struct Entry {
    owner: OrgId,
    subject: Subject,
    browser_end: BrowserEnd,
    started: Instant,
    thread: JoinHandle<()>,
}

impl LiveRecordings {
    /// Starts a recording, and returns its id.
    pub fn start(&self, request: RecordingRequest, store: Store, stopping: Cancel) -> Result<String> {
        let busy = |detail| Problem::new(StatusCode::CONFLICT, "no_free_device", detail);
        let devices = Arc::clone(
            self.devices.get().ok_or_else(|| busy("this server has no devices, or is still setting them up"))?,
        );
        let (quota, mut all) = (request.tenant.organization()?.quotas.max_devices, self.lock());
        all.retain(|_, live| !live.thread.is_finished() || live.started.elapsed() < KEPT_FOR);
        let going = || all.values().filter(|live| !live.thread.is_finished());
        let own = going().filter(|live| live.owner == *request.tenant.id()).count();
        if going().count() >= devices.capacity() || quota.is_some_and(|most| own as i64 >= most.into()) {
            return Err(busy("every device is being recorded on; stop a recording, or try again soon"));
        }
        let id = format!("{:032x}", u128::from_le_bytes(retake_store::random()?));
        let ((device_end, browser_end, commands), owner, subject) =
            (link::open(), request.tenant.id().clone(), request.subject.clone());
        let own_browser_end = browser_end.clone();
        let thread = thread::Builder::new().name("take".to_owned()).spawn(move || {
            let ended = thread::scope(|scope| {
                let recording = scope.spawn(|| request.record(&*devices, &store, commands, &device_end));
                stop_when_left(&device_end, &own_browser_end, &stopping, || recording.is_finished());
                recording.join().unwrap_or_else(|_| Err(Problem::internal("a recording panicked")))
            });
            match ended {
                Ok((how, next)) => device_end.end(&how, Some(next)),
                Err(problem) => device_end.end(&problem.detail, None),
            }
        })?;
        all.insert(id.clone(), Entry { owner, subject, browser_end, started: Instant::now(), thread });
        Ok(id)
    }

    pub fn find(&self, owner: &OrgId, id: &str) -> Result<(Subject, BrowserEnd)> {
        let live = self
            .lock()
            .get(id)
            .filter(|live| live.owner == *owner)
            .map(|it| (it.subject.clone(), it.browser_end.clone()));
        live.ok_or_else(|| Problem::not_found("this recording has ended; what was recorded is under Recordings"))
    }

    /// Lists the ids of an organization's recordings that have not ended.
    pub fn going(&self, owner: &OrgId) -> Vec<(String, Subject)> {
        let all = self.lock();
        let own = all.iter().filter(|(_, live)| live.owner == *owner && !live.thread.is_finished());
        own.map(|(id, live)| (id.clone(), live.subject.clone())).collect()
    }

    /// Waits until each has been stored. They must have been told that the server is stopping.
    pub fn finish(&self) {
        let threads: Vec<_> = self.lock().drain().map(|(_, live)| live.thread).collect();
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stop_when_left(device_end: &DeviceEnd, browser_end: &BrowserEnd, stopping: &Cancel, has_ended: impl Fn() -> bool) {
    /// The browser ends that no browser holds: the one in the list, and `browser_end`.
    const WITH_NO_BROWSER: usize = 2;
    let mut last_seen = Instant::now();
    while !has_ended() {
        if device_end.browser_ends() > WITH_NO_BROWSER {
            last_seen = Instant::now();
        }
        if stopping.is_cancelled() || last_seen.elapsed() > BROWSER_TIMEOUT {
            browser_end.stop();
        }
        thread::sleep(CHECK_EVERY);
    }
}

impl RecordingRequest {
    /// Records and stores the recording. Returns how it ended, and where to go from there.
    fn record(
        &self,
        devices: &dyn RecordingDevices,
        store: &Store,
        commands: Receiver<LiveCommand>,
        device_end: &DeviceEnd,
    ) -> Result<(String, NextPage)> {
        let (tenant, scratch) = (&self.tenant, store.scratch()?);
        let task = RecordingTask {
            apk: &tenant.build_file(&self.build.id)?.local(&scratch.path().join("app"))?,
            signing_key: &tenant.signing_key()?,
            profile: &self.profile,
            allowed_hosts: &crate::device_names::checked_hosts(&self.allowed_hosts)?,
            out: &self.folder.recording_file(),
        };
        let (file, trouble) = match devices.record(&task, commands, device_end) {
            Ok(()) => (task.out.to_owned(), None),
            Err(RecordingFailure { reason, partial: Some(file) }) => (file, Some(reason)),
            Err(RecordingFailure { reason, .. }) => return Err(Problem::refused("not_recorded", reason)),
        };
        let made = retake_recording::Recording::open(&file)?;
        let postponed = |error| {
            tracing::error!(%error, "cannot store a recording");
            let detail = "the recording cannot be stored just now; it will appear under Recordings once it can";
            Problem::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
        };
        let id = self.folder.keep(&made, &file).map_err(postponed)?.id;
        let next = |label, is_automatic| NextPage { label, path: format!("/recordings/{id}"), is_automatic };
        let Some(ended_by) = made.crash else {
            return Ok(match trouble {
                Some(reason) => (
                    format!(
                        "{reason}. {}",
                        if made.complete { "It is saved." } else { "The steps until then are saved." }
                    ),
                    next("Open the recording", false),
                ),
                None => ("It is saved.".to_owned(), next("Choose devices", true)),
            });
        };
        let how = format!(
            "The app crashed, and the recording is saved.\n\n{}",
            ended_by.crash.stack.lines().next().unwrap_or_default()
        );
        let options = RunOptions { allow_hosts: self.allowed_hosts.clone(), ..RunOptions::default() };
        let replays = vec![(id.clone(), self.profile.name.clone())];
        // A replay that needs a password cannot start before the person has given it.
        let run = tenant
            .create_run(&NewRun { build: self.build.id.clone(), replays, options, origin: self.origin.clone() }, None);
        let share = |run: retake_store::Run| NextPage {
            path: format!("/runs/{}/share", run.id),
            ..next("Get a link to this crash", false)
        };
        Ok((how, run.map_or_else(|_| next("Replay it, to get its link", false), share)))
    }
}
