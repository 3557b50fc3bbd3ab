//! What an idle farm does ahead of requests: it keeps spare JVMs, and starts each new build once in one of them.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use retake_device::{Cancel, Device, Profile};

use crate::virtual_device::VirtualDevice;
use crate::{Farm, PreparedApp};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// How long a new build's first start may take. A replay of the build waits for it, so it is cut short.
const WARM_UP_TIMEOUT: Duration = Duration::from_secs(15);
/// After so many spares in a row that never reach the pool, no more are made.
const MAX_FAILURES: u32 = 3;
/// A spare runs our own app on each of these, so that it has loaded what both layouts need.
const PROFILES: [&str; 2] = ["pixel-8", "pixel-tablet"];

type AnyError = Box<dyn std::error::Error>;

/// Fetches and prepares a build, with a folder to use meanwhile.
type BuildFetcher = Box<dyn FnOnce(&Farm, &Path) -> Result<PreparedApp, AnyError> + Send>;

/// A thread that warms JVMs while the farm is idle. Dropping it ends its work.
pub struct Prewarmer {
    builds: SyncSender<BuildFetcher>,
    stopping: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Prewarmer {
    /// Starts to keep so many spares, but no more than the farm has devices.
    pub fn start(farm: &Farm, spares: usize) -> Self {
        let (builds, expected) = mpsc::sync_channel(1);
        let (farm, stopping) = (farm.allowing(&[]).keeping_warm(), Cancel::default());
        let work = Worker { spares: spares.min(farm.capacity()), farm, failures: 0, cancel: stopping.clone() };
        Self { builds, stopping, thread: Some(thread::spawn(move || work.run(&expected))) }
    }

    /// Says that a build may soon be run. It is passed over if another is waiting.
    pub fn expect(&self, build: impl FnOnce(&Farm, &Path) -> Result<PreparedApp, AnyError> + Send + 'static) {
        let _ = self.builds.try_send(Box::new(build));
    }
}

impl Drop for Prewarmer {
    fn drop(&mut self) {
        self.stopping.cancel();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Worker {
    farm: Farm,
    spares: usize,
    /// Spares in a row that were made and never came.
    failures: u32,
    cancel: Cancel,
}

impl Worker {
    fn run(mut self, expected: &Receiver<BuildFetcher>) {
        let mut was_ready = false;
        while !self.cancel.is_cancelled() {
            let build = expected.recv_timeout(POLL_INTERVAL).ok();
            if self.farm.backend.is_busy() {
                continue;
            }
            let is_ready = build.is_none() && self.farm.spare_devices() >= self.spares;
            if let Some(build) = build {
                // Its runs will say what is wrong with it.
                let _ = self.warm_up(build).inspect_err(|why| tracing::debug!("a build was not warmed up: {why}"));
            } else if is_ready && !was_ready {
                tracing::info!(spares = self.spares, "spare devices are ready");
            } else if !is_ready
                && let Err(why) = self.make_spare()
                && !self.cancel.is_cancelled()
            {
                tracing::warn!("no more spare devices are kept: {why}");
                self.spares = 0;
            }
            was_ready = is_ready;
        }
    }

    fn device(&self, profile: &str) -> Result<VirtualDevice, AnyError> {
        Ok(self.farm.virtual_device(profile.parse::<Profile>()?, self.farm.network(), &self.cancel)?)
    }

    fn warm_up(&self, build: BuildFetcher) -> Result<(), AnyError> {
        let app = build(&self.farm, tempfile::tempdir()?.path())?;
        let mut device = self.device(PROFILES[0])?;
        device.install(&app.apk)?;
        Ok(device.warm_up(WARM_UP_TIMEOUT)?)
    }

    fn make_spare(&mut self) -> Result<(), AnyError> {
        for (round, profile) in PROFILES.iter().enumerate() {
            let mut device = self.device(profile)?;
            device.leave_spares();
            crate::sample::exercise(&mut device, &self.farm.backend.cache)?;
            if round + 1 == PROFILES.len() {
                device.make_spare();
            }
        }
        // Or it would try for ever.
        if self.farm.spare_devices() == 0 && !self.farm.backend.is_busy() {
            self.failures += 1;
        } else {
            self.failures = 0;
        }
        if self.failures == MAX_FAILURES { Err("their JVMs cannot be used again".into()) } else { Ok(()) }
    }
}
