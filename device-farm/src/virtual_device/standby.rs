//! What an idle farm does ahead of requests: it keeps spare JVMs, and starts each new build once in one of them.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use retake_device::{Cancel, Device, Launch, Profile, Until};

use super::device::VirtualDevice;
use super::guard::Guard;
use crate::{DeviceLimits, Farm, PreparedApp};

const LOOK_EVERY: Duration = Duration::from_millis(200);
/// A run of the build waits for its rehearsal, so that is cut short.
const REHEARSAL_TIME: Duration = Duration::from_secs(15);
const MOST_FAILURES: u32 = 3;
const PROFILES: [&str; 2] = ["pixel-8", "pixel-tablet"];

type Trouble = Box<dyn std::error::Error>;

/// Fetches and prepares a build, with a folder to use meanwhile.
type Build = Box<dyn FnOnce(&Farm, &Path) -> Result<PreparedApp, Trouble> + Send>;

/// Dropping it ends its work.
pub struct Standby {
    builds: SyncSender<Build>,
    stopping: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Standby {
    /// There are no more spares than the farm has devices.
    pub fn start(farm: &Farm, spares: usize) -> Self {
        let (builds, expected) = mpsc::sync_channel(1);
        let (farm, stopping) = (farm.allowing(&[]).keeping_warm(), Cancel::default());
        let work = Work { spares: spares.min(farm.capacity()), farm, failures: 0, cancel: stopping.clone() };
        Self { builds, stopping, thread: Some(thread::spawn(move || work.run(&expected))) }
    }

    /// Says that a build may soon be run. It is passed over if another is waiting.
    pub fn expect(&self, build: impl FnOnce(&Farm, &Path) -> Result<PreparedApp, Trouble> + Send + 'static) {
        let _ = self.builds.try_send(Box::new(build));
    }
}

impl Drop for Standby {
    fn drop(&mut self) {
        self.stopping.cancel();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Work {
    farm: Farm,
    spares: usize,
    /// Spares in a row that were made and never came.
    failures: u32,
    cancel: Cancel,
}

impl Work {
    fn run(mut self, expected: &Receiver<Build>) {
        let mut was_ready = false;
        while !self.cancel.is_cancelled() {
            let build = expected.recv_timeout(LOOK_EVERY).ok();
            if self.farm.host.devices_in_use.load(Ordering::Relaxed) > 0 {
                continue;
            }
            let is_ready = build.is_none() && self.farm.spare_devices() >= self.spares;
            if let Some(build) = build {
                // Its runs will say what is wrong with it.
                let _ = self.rehearse(build).inspect_err(|why| tracing::debug!("a build was not rehearsed: {why}"));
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

    fn device(&self, profile: &str) -> Result<VirtualDevice, Trouble> {
        Ok(self.farm.virtual_device(profile.parse::<Profile>()?, self.farm.network(), &self.cancel)?)
    }

    fn make_spare(&mut self) -> Result<(), Trouble> {
        for (round, profile) in PROFILES.iter().enumerate() {
            let mut device = self.device(profile)?;
            device.takes_spare = false;
            crate::sample::exercise(&mut device, &self.farm.host.cache)?;
            if round + 1 == PROFILES.len() {
                device.key.iter_mut().for_each(|key| key.apk_sha256 = None);
            }
        }
        // Or it would try for ever.
        if self.farm.spare_devices() == 0 && self.farm.host.devices_in_use.load(Ordering::Relaxed) == 0 {
            self.failures += 1;
        } else {
            self.failures = 0;
        }
        if self.failures == MOST_FAILURES { Err("their JVMs cannot be used again".into()) } else { Ok(()) }
    }

    fn rehearse(&self, build: Build) -> Result<(), Trouble> {
        let (host, app) = (&self.farm.host, build(&self.farm, tempfile::tempdir()?.path())?);
        let mut device = self.device(PROFILES[0])?;
        device.install(&app.apk)?;
        let Some(key) = device.key.clone().filter(|_| device.jvm.is_some()) else { return Ok(()) };
        let promise = host.pool.promise(key);
        device.guard = Guard::new(DeviceLimits { time: REHEARSAL_TIME, ..host.settings.limits }, self.cancel.clone());
        let shown = device
            .launch(&Launch::default())
            .and_then(|()| device.advance(Until::Settled { quiet: 100, limit: 1000 }))
            .and_then(|()| device.screen().and(device.frame()));
        drop(device);
        drop(promise);
        Ok(shown.map(drop)?)
    }
}
