//! The host's loop: report the real devices, lease a job for each free device, and drain when asked to stop.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use retake_client::ClientError;
use retake_device::{Cancel, RealDevice};
use retake_runner::Runner;
use retake_workers::hosting::{Offer, Owner, Presence};

use crate::connection::{Connection, RequestError};
use crate::job;
use crate::wait::pause;

/// How often an idle host asks for a job.
const ASK_EVERY: Duration = Duration::from_millis(500);
/// How often the attached devices are listed.
const SURVEY_EVERY: Duration = Duration::from_secs(1);
/// How often an unchanged list of devices is sent again, so that the server does not take them for gone.
const ANNOUNCE_EVERY: Duration = Duration::from_secs(10);

/// How a host presents itself, and how it stops.
pub struct Settings {
    /// What the portal calls this machine. The default is its host name.
    pub name: Option<String>,
    /// How many virtual devices may run at once.
    pub virtual_devices: usize,
    /// A file to write each time that the host asks for a job, for a supervisor's probe.
    pub health_file: Option<PathBuf>,
    /// How long the jobs in hand get to finish once the host is asked to stop.
    pub drain: Duration,
}

struct Host {
    server: Connection,
    runner: Runner,
    virtual_devices: usize,
    state: Mutex<State>,
    /// Set when the jobs in hand are to be given up.
    stopping: Cancel,
}

/// Which devices are free.
#[derive(Default)]
struct State {
    /// The real devices that are not set aside.
    healthy: Vec<RealDevice>,
    busy_real: BTreeSet<String>,
    busy_virtual: usize,
    /// Whether a device is free that was not when the server was last stop.
    has_freed: bool,
}

/// Runs a server's jobs until `stop` is set, or the server refuses the credential with a [`ClientError::Refused`].
///
/// The jobs in hand then get [`Settings::drain`] to finish, or less if `is_urgent` says so. The rest are handed back.
pub fn serve(
    server: Connection,
    runner: Runner,
    settings: Settings,
    stop: &Cancel,
    is_urgent: impl Fn() -> bool,
) -> anyhow::Result<()> {
    let Settings { name, virtual_devices, health_file, drain } = settings;
    let host = Host { server, runner, virtual_devices, state: Mutex::default(), stopping: Cancel::default() };
    let name = name.unwrap_or_else(host_name);
    tracing::info!(devices = virtual_devices, "waiting for jobs");

    thread::scope(|scope| {
        scope.spawn(|| host.watch_real_devices(&name, stop));
        let served = host.lease_jobs(scope, health_file.as_deref(), stop);
        stop.cancel();
        tracing::info!("stopping; replays that do not finish go back to the queue");
        pause(drain, || is_urgent() || !host.is_busy());
        host.stopping.cancel();
        served
    })
}

impl Host {
    /// Leases jobs, each for a thread of its own, until `stop` is set or the server refuses the credential.
    fn lease_jobs<'a>(
        &'a self,
        scope: &'a thread::Scope<'a, '_>,
        health_file: Option<&Path>,
        stop: &Cancel,
    ) -> anyhow::Result<()> {
        let mut was_cut_off = false;
        while !stop.is_cancelled() {
            health_file.map(|path| std::fs::write(path, "well\n")).transpose()?;
            let leased = self.server.lease(&self.offer());
            match &leased {
                Err(RequestError::Transient(why)) if !was_cut_off => tracing::warn!(why, "the server does not answer"),
                Ok(_) if was_cut_off => tracing::info!("the server answers again"),
                _ => {}
            }
            was_cut_off = leased.is_err();
            match leased {
                Ok(Some(assignment)) => {
                    self.set_busy(assignment.serial.as_deref(), true);
                    scope.spawn(move || {
                        job::run(&self.server, &self.runner, &assignment, &self.stopping);
                        self.set_busy(assignment.serial.as_deref(), false);
                    });
                }
                Err(RequestError::Refused(refusal)) => return Err(ClientError::Refused(refusal).into()),
                Ok(None) | Err(RequestError::Transient(_)) => {
                    pause(ASK_EVERY, || stop.is_cancelled() || self.state().has_freed)
                }
            }
        }
        Ok(())
    }

    fn offer(&self) -> Offer {
        let mut state = self.state();
        state.has_freed = false;
        let real = state.healthy.iter().filter(|device| !state.busy_real.contains(&device.serial)).cloned().collect();
        Offer { has_virtual: state.busy_virtual < self.virtual_devices, real }
    }

    fn set_busy(&self, serial: Option<&str>, is_busy: bool) {
        let mut state = self.state();
        match (serial, is_busy) {
            (Some(serial), true) => drop(state.busy_real.insert(serial.to_owned())),
            (Some(serial), false) => {
                // The job may have set it aside, which the next survey tells.
                state.healthy.retain(|device| device.serial != serial);
                state.busy_real.remove(serial);
            }
            (None, true) => state.busy_virtual += 1,
            (None, false) => (state.busy_virtual, state.has_freed) = (state.busy_virtual - 1, true),
        }
    }

    fn is_busy(&self) -> bool {
        let state = self.state();
        state.busy_virtual + state.busy_real.len() > 0
    }

    /// Asks which organization this host serves. Returns `None` if there is none, or the host is stopping.
    fn owner(&self, stop: &Cancel) -> Option<String> {
        while !stop.is_cancelled() {
            let why = match self.server.owner() {
                Ok(Owner { organization: Some(id) }) => return Some(id),
                Ok(Owner { organization: None }) => "they serve one organization, and this key serves all".to_owned(),
                Err(RequestError::Refused(refusal)) => refusal.detail,
                Err(RequestError::Transient(_)) => {
                    pause(SURVEY_EVERY, || stop.is_cancelled());
                    continue;
                }
            };
            tracing::info!(why, "no real device is offered");
            break;
        }
        None
    }

    /// Keeps the server told of the real devices. They come and go at any time, and so may the adb server.
    fn watch_real_devices(&self, name: &str, stop: &Cancel) {
        let Some(organization) = self.owner(stop) else { return };
        self.runner.farm.reserve_for(&organization);
        let mut told: Option<(Vec<_>, Instant)> = None;
        while !stop.is_cancelled() {
            let attached = self.runner.farm.attached(stop).unwrap_or_default();
            let devices: Vec<_> = attached.into_iter().filter_map(|it| Some((it.device?, it.trouble))).collect();
            self.state().healthy = devices.iter().filter(|it| it.1.is_none()).map(|it| it.0.clone()).collect();
            let is_due = told.as_ref().is_none_or(|(last, when)| *last != devices || when.elapsed() > ANNOUNCE_EVERY);
            let presence = Presence { name: name.to_owned(), devices };
            if is_due && !presence.devices.is_empty() && self.server.announce(&presence).is_ok() {
                told = Some((presence.devices, Instant::now()));
            }
            pause(SURVEY_EVERY, || stop.is_cancelled());
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn host_name() -> String {
    let printed = std::process::Command::new("hostname").output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed).split_whitespace().next().unwrap_or("host").to_owned()
}
