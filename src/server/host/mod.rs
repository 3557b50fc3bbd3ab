//! `retake device-host`: offers this machine's devices to a server. It only ever connects outward.

mod job;
mod link;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use retake_device::{Cancel, RealDevice};
use retake_device_farm::{Farm, FarmSettings};
use retake_workers::Replayer;
use retake_workers::hosting::{Offer, Owner, Presence};

use super::devices::Devices;
use super::serve::log_progress;
use super::settings::{DeviceArgs, FileLimitArgs, LogArgs, origin};
use super::stop::Stop;
use crate::failure::Failure;
use crate::inputs::Adb;
use link::{Link, Trouble};

const ASK_EVERY: Duration = Duration::from_millis(500);
const LOOK_EVERY: Duration = Duration::from_millis(20);
const SURVEY_EVERY: Duration = Duration::from_secs(1);
const ANNOUNCE_EVERY: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct HostArgs {
    /// The server's address. RETAKE_TOKEN holds an API token with the scope `host`, or, for virtual devices alone, a shared host's key
    #[arg(long, env = "RETAKE_SERVER", value_name = "URL", value_parser = origin)]
    server: String,
    /// What the portal calls this machine [default: its host name]
    #[arg(long, env = "RETAKE_HOST_NAME", value_name = "NAME")]
    name: Option<String>,
    /// Offer only real devices, for which no JDK is needed
    #[arg(long, env = "RETAKE_NO_VIRTUAL", conflicts_with = "devices")]
    no_virtual: bool,
    /// On a real device, remove an installed copy of a job's app with its data, instead of refusing the job
    #[arg(long, env = "RETAKE_REPLACE_APP")]
    replace_app: bool,
    /// A file to touch every second while the host is well, for a supervisor's probe
    #[arg(long, env = "RETAKE_HEALTH_FILE", value_name = "FILE")]
    health_file: Option<PathBuf>,
    #[command(flatten)]
    adb: Adb,
    #[command(flatten)]
    devices: DeviceArgs,
    #[command(flatten)]
    files: FileLimitArgs,
    #[command(flatten)]
    logs: LogArgs,
}

struct Host {
    link: Link,
    devices: Devices,
    virtual_devices: usize,
    state: Mutex<State>,
    /// Give up the jobs in hand.
    stopping: Cancel,
}

#[derive(Default)]
struct State {
    /// The real devices that are well.
    well: Vec<RealDevice>,
    busy_real: BTreeSet<String>,
    busy_virtual: usize,
    /// Something is free that was not when the server was last asked.
    has_news: bool,
}

pub fn run(args: &HostArgs) -> anyhow::Result<ExitCode> {
    args.logs.start();
    let token = std::env::var("RETAKE_TOKEN").ok().filter(|token| !token.trim().is_empty());
    let token = token
        .ok_or_else(|| Failure::bad_input("missing_token", "set RETAKE_TOKEN to a token with the scope `host`"))?;
    let (stop, link, limits) = (Stop::on_signals()?, Link::new(&args.server, token.trim())?, args.files.limits());
    let (adb, replaces_apps, progress) = (args.adb.settings().adb, args.replace_app, Some(log_progress()));
    let farm = FarmSettings { adb, replaces_apps, apk_limits: limits.apk, progress, ..args.devices.farm() };
    let farm = Farm::open(farm).map_err(Failure::from)?;
    match if args.no_virtual { Ok(()) } else { farm.ready(&stop.asked) } {
        Err(error) if error.is_cancelled() => return Ok(ExitCode::SUCCESS),
        ready => ready.map_err(Failure::from)?,
    }
    let spares = if args.no_virtual { Some(0) } else { args.devices.spare_devices };
    let devices = Devices::new(farm, limits.recording).with_spares(spares);
    let virtual_devices = if args.no_virtual { 0 } else { devices.capacity() };
    let host = Host { link, devices, virtual_devices, state: Mutex::default(), stopping: Cancel::default() };
    let name = args.name.clone().unwrap_or_else(host_name);
    tracing::info!(devices = virtual_devices, "waiting for jobs");

    thread::scope(|scope| {
        scope.spawn(|| host.watch_real_devices(&name, &stop.asked));
        let served = host.serve(scope, args, &stop.asked);
        stop.asked.cancel();
        tracing::info!("stopping; replays that do not finish go back to the queue");
        let (asked, allowed) = (Instant::now(), Duration::from_secs(args.devices.drain_seconds));
        while !stop.is_urgent() && asked.elapsed() < allowed && host.is_busy() {
            thread::sleep(LOOK_EVERY);
        }
        host.stopping.cancel();
        served.map(|()| ExitCode::SUCCESS)
    })
}

impl Host {
    /// Ends only when it is asked to, or when the server refuses its credential.
    fn serve<'a>(&'a self, scope: &'a thread::Scope<'a, '_>, args: &HostArgs, asked: &Cancel) -> anyhow::Result<()> {
        let mut was_cut_off = false;
        while !asked.is_cancelled() {
            args.health_file.as_ref().map(|path| std::fs::write(path, "well\n")).transpose()?;
            let leased = self.link.lease(&self.offer());
            match &leased {
                Err(Trouble::Passing(why)) if !was_cut_off => tracing::warn!(why, "the server does not answer"),
                Ok(_) if was_cut_off => tracing::info!("the server answers again"),
                _ => {}
            }
            was_cut_off = leased.is_err();
            match leased {
                Ok(Some(assignment)) => {
                    self.mark(assignment.serial.as_deref(), true);
                    scope.spawn(move || {
                        job::hold(self, &assignment);
                        self.mark(assignment.serial.as_deref(), false);
                    });
                }
                Err(Trouble::Refused(failure)) => return Err(failure.into()),
                Ok(None) | Err(Trouble::Passing(_)) => {
                    pause(ASK_EVERY, || asked.is_cancelled() || self.state().has_news)
                }
            }
        }
        Ok(())
    }

    fn offer(&self) -> Offer {
        let mut state = self.state();
        state.has_news = false;
        let real = state.well.iter().filter(|device| !state.busy_real.contains(&device.serial)).cloned().collect();
        Offer { has_virtual: state.busy_virtual < self.virtual_devices, real }
    }

    fn mark(&self, serial: Option<&str>, is_busy: bool) {
        let mut state = self.state();
        match (serial, is_busy) {
            (Some(serial), true) => drop(state.busy_real.insert(serial.to_owned())),
            (Some(serial), false) => {
                // The job may have set it aside, which the next survey tells.
                state.well.retain(|device| device.serial != serial);
                state.busy_real.remove(serial);
            }
            (None, true) => state.busy_virtual += 1,
            (None, false) => (state.busy_virtual, state.has_news) = (state.busy_virtual - 1, true),
        }
    }

    fn is_busy(&self) -> bool {
        let state = self.state();
        state.busy_virtual + state.busy_real.len() > 0
    }

    /// The one organization that this host serves. `None` if there is none, or the host is stopping.
    fn owner(&self, asked: &Cancel) -> Option<String> {
        while !asked.is_cancelled() {
            let why = match self.link.owner() {
                Ok(Owner { organization: Some(id) }) => return Some(id),
                Ok(Owner { organization: None }) => "they serve one organization, and this key serves all".to_owned(),
                Err(Trouble::Refused(failure)) => failure.detail,
                Err(Trouble::Passing(_)) => {
                    pause(SURVEY_EVERY, || asked.is_cancelled());
                    continue;
                }
            };
            tracing::info!(why, "no real device is offered");
            break;
        }
        None
    }

    /// Devices come and go at any time, and so may the adb server.
    fn watch_real_devices(&self, name: &str, asked: &Cancel) {
        let Some(organization) = self.owner(asked) else { return };
        self.devices.farm.reserve_for(&organization);
        let mut told: Option<(Vec<_>, Instant)> = None;
        while !asked.is_cancelled() {
            let attached = self.devices.farm.attached(asked).unwrap_or_default();
            let devices: Vec<_> = attached.into_iter().filter_map(|it| Some((it.device?, it.trouble))).collect();
            self.state().well = devices.iter().filter(|it| it.1.is_none()).map(|it| it.0.clone()).collect();
            let is_due = told.as_ref().is_none_or(|(last, when)| *last != devices || when.elapsed() > ANNOUNCE_EVERY);
            let presence = Presence { name: name.to_owned(), devices };
            if is_due && !presence.devices.is_empty() && self.link.announce(&presence).is_ok() {
                told = Some((presence.devices, Instant::now()));
            }
            pause(SURVEY_EVERY, || asked.is_cancelled());
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn pause(span: Duration, enough: impl Fn() -> bool) {
    let began = Instant::now();
    while began.elapsed() < span && !enough() {
        thread::sleep(LOOK_EVERY);
    }
}

fn host_name() -> String {
    let printed = std::process::Command::new("hostname").output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed).split_whitespace().next().unwrap_or("host").to_owned()
}
