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
use super::link::{self, Feed, Remote};
use crate::problem::{Problem, Result};

/// How long a device waits for its browser to come back.
const ABSENCE: Duration = Duration::from_secs(5 * 60);
/// How long a browser can come back to learn how a take ended.
const MEMORY: Duration = Duration::from_secs(60 * 60);
const CHECK_EVERY: Duration = Duration::from_millis(50);

/// Whatever has devices that a person can drive.
pub trait Studio: Send + Sync {
    /// How many people can record at once.
    fn capacity(&self) -> usize;

    /// Returns when the person stops or the app crashes.
    fn record(&self, take: &Take<'_>, wishes: Receiver<LiveCommand>, watcher: &dyn LiveView) -> Result<(), Unfinished>;

    /// Hears of each new build, with its organization's key as PEM text. It must return at once.
    fn expect(&self, _apk: StoredFile, _signing_key: String) {}
}

pub struct Take<'a> {
    /// As it was uploaded.
    pub apk: &'a Path,
    /// The organization's key, as PEM text.
    pub signing_key: &'a str,
    pub profile: &'a Profile,
    pub allowed_hosts: &'a [HostPattern],
    /// The recording to write. A draft that is left beside it is sealed and stored too.
    pub out: &'a Path,
}

pub struct Unfinished {
    pub reason: String,
    /// A recording of what was done until then.
    pub partial: Option<PathBuf>,
}

/// What a member asked to record.
pub(crate) struct Order {
    pub tenant: Tenant,
    pub build: Build,
    pub subject: Subject,
    pub profile: Profile,
    pub allowed_hosts: Vec<String>,
    pub folder: DraftFolder,
    pub origin: String,
}

#[derive(Default)]
pub(crate) struct Takes {
    pub studio: OnceLock<Arc<dyn Studio>>,
    all: Mutex<HashMap<String, Entry>>,
}

struct Entry {
    owner: OrgId,
    subject: Subject,
    remote: Remote,
    started: Instant,
    thread: JoinHandle<()>,
}

impl Takes {
    /// Gives its id.
    pub fn start(&self, order: Order, store: Store, stopping: Cancel) -> Result<String> {
        let busy = |detail| Problem::new(StatusCode::CONFLICT, "no_free_device", detail);
        let studio = Arc::clone(
            self.studio.get().ok_or_else(|| busy("this server has no devices, or is still setting them up"))?,
        );
        let (quota, mut all) = (order.tenant.organization()?.quotas.max_devices, self.lock());
        all.retain(|_, take| !take.thread.is_finished() || take.started.elapsed() < MEMORY);
        let going = || all.values().filter(|take| !take.thread.is_finished());
        let own = going().filter(|take| take.owner == *order.tenant.id()).count();
        if going().count() >= studio.capacity() || quota.is_some_and(|most| own as i64 >= most.into()) {
            return Err(busy("every device is being recorded on; stop a recording, or try again soon"));
        }
        let id = format!("{:032x}", u128::from_le_bytes(retake_store::random()?));
        let ((feed, remote, wishes), owner, subject) = (link::open(), order.tenant.id().clone(), order.subject.clone());
        let own_remote = remote.clone();
        let thread = thread::Builder::new().name("take".to_owned()).spawn(move || {
            let ended = thread::scope(|scope| {
                let recording = scope.spawn(|| order.carry_out(&*studio, &store, wishes, &feed));
                stop_when_left(&feed, &own_remote, &stopping, || recording.is_finished());
                recording.join().unwrap_or_else(|_| Err(Problem::internal("a recording panicked")))
            });
            match ended {
                Ok((how, next)) => feed.end(&how, Some(next)),
                Err(problem) => feed.end(&problem.detail, None),
            }
        })?;
        all.insert(id.clone(), Entry { owner, subject, remote, started: Instant::now(), thread });
        Ok(id)
    }

    pub fn find(&self, owner: &OrgId, id: &str) -> Result<(Subject, Remote)> {
        let take =
            self.lock().get(id).filter(|take| take.owner == *owner).map(|it| (it.subject.clone(), it.remote.clone()));
        take.ok_or_else(|| Problem::not_found("this recording has ended; what was recorded is under Recordings"))
    }

    /// The ids of an organization's takes that have not ended.
    pub fn going(&self, owner: &OrgId) -> Vec<(String, Subject)> {
        let all = self.lock();
        let own = all.iter().filter(|(_, take)| take.owner == *owner && !take.thread.is_finished());
        own.map(|(id, take)| (id.clone(), take.subject.clone())).collect()
    }

    /// Waits until each has been stored. They must have been told that the server is stopping.
    pub fn finish(&self) {
        let threads: Vec<_> = self.lock().drain().map(|(_, take)| take.thread).collect();
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stop_when_left(feed: &Feed, remote: &Remote, stopping: &Cancel, has_ended: impl Fn() -> bool) {
    /// The one in the list of takes, and `remote`.
    const WITH_NO_BROWSER: usize = 2;
    let mut last_seen = Instant::now();
    while !has_ended() {
        if feed.remotes() > WITH_NO_BROWSER {
            last_seen = Instant::now();
        }
        if stopping.is_cancelled() || last_seen.elapsed() > ABSENCE {
            remote.stop();
        }
        thread::sleep(CHECK_EVERY);
    }
}

impl Order {
    /// Gives how it ended, and where to go from there.
    fn carry_out(
        &self,
        studio: &dyn Studio,
        store: &Store,
        wishes: Receiver<LiveCommand>,
        feed: &Feed,
    ) -> Result<(String, NextPage)> {
        let (tenant, scratch) = (&self.tenant, store.scratch()?);
        let take = Take {
            apk: &tenant.build_file(&self.build.id)?.local(&scratch.path().join("app"))?,
            signing_key: &tenant.signing_key()?,
            profile: &self.profile,
            allowed_hosts: &crate::device_names::checked_hosts(&self.allowed_hosts)?,
            out: &self.folder.recording_file(),
        };
        let (file, trouble) = match studio.record(&take, wishes, feed) {
            Ok(()) => (take.out.to_owned(), None),
            Err(Unfinished { reason, partial: Some(file) }) => (file, Some(reason)),
            Err(Unfinished { reason, .. }) => return Err(Problem::refused("not_recorded", reason)),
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
