use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use retake_device::protocol::Request;
use retake_device::wire::Channel;
use retake_device::{
    Act, Cancel, Capability, Change, Cue, Device, DeviceError, Event, Frame, Launch, Network, Plan, Probes, Profile,
    Sight, TimedInput, Until, Withheld, World, Writes,
};
use retake_recording::Screen;
use retake_recording::world::{AppState, Feed};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::app::InstalledApp;
use super::archive::{self, Classes};
use super::code::Code;
use super::guard::Guard;
use super::host::Host;
use super::manner::Manner;
use super::pool::{Key, Warm};
use super::proxy::Proxy;
use super::runtime::Runtime;
use super::screen::ScreenState;
use super::session::{Outages, Session, SystemRequest};
use crate::conversation::{Inbox, Reply, not_running, parse};

/// Every device wakes at 09:30 UTC on 15 January 2026, so that a date on the screen is the same in each replay.
const EPOCH_AT_ZERO_UPTIME: u64 = 1_768_469_300_000;

pub(crate) struct VirtualDevice {
    host: Arc<Host>,
    runtime: Arc<Runtime>,
    cancel: Cancel,
    profile: Profile,
    /// The profile with the changes made since.
    pub(super) held: Profile,
    /// It is dropped before the app's folder.
    pub(super) jvm: Option<Session>,
    /// Why the app's process does not run.
    ended: Option<DeviceError>,
    /// The JVM has no process in it, and waits for a boot.
    is_clean: bool,
    app: Option<InstalledApp>,
    /// What the JVM may be used for again. Absent when it is not to be.
    pub(super) key: Option<Key>,
    keeps_warm: bool,
    pub(super) takes_spare: bool,
    /// Absent until an app is installed.
    pub(super) classes: Option<Classes>,
    /// Absent when the app may reach nothing.
    proxy: Option<Proxy>,
    proxies_loopback: bool,
    pub(super) guard: Guard,
    pub(super) inbox: Inbox,
    world: Option<World>,
    /// To be set before the app is installed.
    pub(crate) probes: Option<Probes>,
    /// Absent when all that the app sends goes out. To be set before the app is launched.
    pub(crate) writes: Option<Writes>,
    outages: Outages,
    /// The back stack of a process that the system has ended.
    saved_tasks: Vec<serde_json::Value>,
}

impl VirtualDevice {
    pub fn new(
        host: Arc<Host>,
        profile: Profile,
        network: Network,
        keeps_warm: bool,
        cancel: Cancel,
    ) -> Result<Self, DeviceError> {
        let runtime = host.runtime(profile.api, &cancel)?;
        let proxies_loopback = network.names_loopback();
        let proxy = (!network.is_closed()).then(|| Proxy::start(network)).transpose();
        let proxy = proxy.map_err(|error| DeviceError::Fault(format!("cannot start the network proxy: {error}")))?;
        let guard = Guard::new(host.settings.limits, cancel.clone());
        let held = profile.clone();
        // The proxy's socket is mounted, and is this device's alone. Only simulated time lets an app's threads be ended.
        let keeps_warm = keeps_warm && proxy.is_none() && !profile.wall_clock;
        host.devices_in_use.fetch_add(1, Ordering::Relaxed);
        Ok(Self {
            host,
            runtime,
            cancel,
            profile,
            held,
            jvm: None,
            ended: Some(not_running()),
            is_clean: false,
            app: None,
            key: None,
            keeps_warm,
            takes_spare: true,
            classes: None,
            world: None,
            probes: None,
            writes: None,
            outages: Outages::default(),
            proxy,
            proxies_loopback,
            guard,
            inbox: Inbox::default(),
            saved_tasks: Vec::new(),
        })
    }

    fn ask(&mut self, channel: Channel, request: &impl Serialize) -> Result<Reply, DeviceError> {
        self.ended.clone().map_or(Ok(()), Err)?;
        let answer = self.jvm.as_mut().ok_or_else(not_running)?.ask(channel, request, &mut self.guard, &mut self.inbox);
        match &answer {
            Ok(_) | Err(DeviceError::Refused(_)) => {}
            Err(error) => {
                // A hung app may not hear of a reset.
                let has_died = match error {
                    DeviceError::Crashed(crash) => crash.exception != "ANR",
                    error => matches!(error, DeviceError::Exited(_) | DeviceError::Unsupported(_)),
                };
                self.jvm.take_if(|_| !has_died || self.key.is_none());
                self.ended = Some(error.clone());
                if matches!(error, DeviceError::Fault(_)) && !self.cancel.is_cancelled() {
                    self.verify_cache();
                }
            }
        }
        answer
    }

    /// A fault may come of a damaged file, which a retry must not meet again.
    fn verify_cache(&self) {
        let archive = if let Some(Classes::Archive(archive)) = &self.classes { Some(archive) } else { None };
        let own = self.app.as_ref().map(|app| &app.code.entry).into_iter().chain(archive).map(PathBuf::as_path);
        own.chain(self.runtime.entries()).for_each(|path| self.host.cache.verify(path));
    }

    /// Ends the process at once. Its data stays as it is.
    fn kill(&mut self) {
        self.end_process(true);
    }

    pub(super) fn wipe(&mut self) -> Result<(), DeviceError> {
        self.end_process(false);
        self.saved_tasks.clear();
        Ok(self.installed()?.clear_data()?)
    }

    fn end_process(&mut self, keep_files: bool) {
        let limits = self.host.settings.limits;
        let reset = |jvm: &mut Session| {
            jvm.reset(limits, keep_files, &self.cancel).inspect_err(|why| tracing::debug!("a JVM is spent: {why}"))
        };
        self.jvm.take_if(|jvm| !self.is_clean && (self.key.is_none() || reset(jvm).is_err()));
        (self.is_clean, self.ended) = (self.jvm.is_some(), Some(not_running()));
    }

    fn sees_accesses(&self) -> bool {
        self.probes.as_ref().is_some_and(|probes| *probes != Probes::Methods)
    }

    pub(super) fn installed(&self) -> Result<&InstalledApp, DeviceError> {
        self.app.as_ref().ok_or_else(|| DeviceError::Fault("no app is installed".to_owned()))
    }

    /// Gives the request that starts the app's process in a JVM that is ready for it. `bare` holds its instrumentation.
    pub(super) fn prepare_boot(
        &mut self,
        launch: &Launch,
        bare: Option<Option<&str>>,
    ) -> Result<serde_json::Value, DeviceError> {
        self.kill();
        self.installed()?.stage(self.world.as_ref().map(|world| world.folder.as_path()))?;
        let mut plan = self.world.as_ref().map(|world| world.plan.clone());
        if self.writes.is_some() {
            plan.get_or_insert_with(Plan::default).writes = self.writes;
        }
        let layout = self.installed()?.lay_out(&self.host, &self.runtime, self.proxy.as_ref().map(Proxy::socket))?;
        if self.jvm.is_none() {
            let (is_reusable, sees_accesses) = (self.key.is_some(), self.sees_accesses());
            let manner =
                Manner { classes: self.classes.as_ref().unwrap_or(&Classes::Jars), is_reusable, sees_accesses };
            self.jvm = Some(manner.start(&self.host, &self.runtime, self.installed()?, layout.mounts, &layout.root)?);
        }
        (self.is_clean, self.ended) = (false, None);

        let (held, tasks) = (self.held.clone(), std::mem::take(&mut self.saved_tasks));
        let host = Arc::clone(&self.host);
        let boot = SystemRequest::Boot {
            root: &layout.root,
            apk: &layout.apk,
            classes: &layout.classes,
            build: &self.installed()?.code.sha256,
            model: held.model,
            screen: ScreenState::of(&held),
            deny_permissions: launch.deny_permissions,
            uptime: self.inbox.now,
            epoch: EPOCH_AT_ZERO_UPTIME,
            max_threads: self.host.settings.limits.threads,
            proxy: layout.proxy.as_deref(),
            proxies_loopback: self.proxies_loopback,
            tasks: &tasks,
            wall_clock: held.wall_clock,
            certificates: &host.settings.certificates,
            world: &layout.world,
            plan: plan.as_ref(),
            probes: self.probes.as_ref(),
            outages: self.outages,
            bare: bare.is_some(),
            instrumentation: bare.flatten(),
        };
        serde_json::to_value(boot).map_err(|error| DeviceError::Fault(error.to_string()))
    }

    fn kill_process(&mut self) -> Result<(), DeviceError> {
        #[derive(Deserialize)]
        struct Saved {
            tasks: Vec<serde_json::Value>,
        }
        self.ask(Channel::System, &SystemRequest::Home)?;
        self.saved_tasks = parse::<Saved>(&self.ask(Channel::System, &SystemRequest::Save)?.message)?.tasks;
        self.kill();
        Ok(())
    }
}

impl Device for VirtualDevice {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn supports(&self, capability: Capability) -> bool {
        matches!(capability, Capability::Streams | Capability::ProcessDeath | Capability::SystemEvents)
            || (capability == Capability::SimulatedTime && !self.profile.wall_clock)
    }

    fn revision(&self) -> Option<String> {
        Some(super::runtime::REVISION.clone()).filter(|_| !self.profile.wall_clock)
    }

    fn install(&mut self, apk: &Path) -> Result<(), DeviceError> {
        (self.jvm, self.ended, self.is_clean) = (None, Some(not_running()), false);
        self.saved_tasks.clear();
        if self.classes.is_none() {
            self.classes = Some(archive::find_or_make(&self.host, &self.runtime, self.profile.api, &self.cancel));
            // That may have taken a while, which is not the app's time.
            self.guard = Guard::new(self.host.settings.limits, self.cancel.clone());
        }
        let code = Code::of(&self.host, apk, &self.cancel).inspect_err(|_| self.host.cache.verify(apk))?;
        let build = if self.host.settings.shares_jvms { String::new() } else { code.sha256.clone() };
        let (apk_sha256, api) = (Some(build), self.profile.api);
        self.key = self.keeps_warm.then(|| Key { apk_sha256, api, sees_accesses: self.sees_accesses() });
        match self.key.as_ref().and_then(|key| self.host.pool.take(key, self.takes_spare, &self.cancel)) {
            Some(Warm { mut session, mut app }) => {
                if app.code.sha256 != code.sha256 {
                    session.forget_size();
                    app.replace(code)?;
                }
                (self.jvm, self.is_clean, self.app) = (Some(session), true, Some(app));
            }
            None => self.app = Some(InstalledApp::install(&self.host, code)?),
        }
        Ok(())
    }

    fn launch(&mut self, launch: &Launch) -> Result<(), DeviceError> {
        if launch.clear_data {
            self.wipe()?;
        } else if launch.stop {
            self.kill();
            self.saved_tasks.clear();
        }
        if self.ended.is_some() {
            let boot = self.prepare_boot(launch, None)?;
            self.ask(Channel::System, &boot)?;
        } else if let Some(cue) = self.world.as_ref().map(|world| world.plan.cue.clone()) {
            self.cue(&cue)?;
        }
        self.ask(Channel::System, &SystemRequest::Launch { link: launch.link.as_deref() })?;
        let start = self.jvm.as_ref().ok_or_else(not_running)?.agent.start(launch.record, self.world.is_some())?;
        self.ask(Channel::Agent, &start).map(drop)
    }

    fn now(&self) -> u64 {
        self.inbox.now
    }

    fn screen(&mut self) -> Result<Screen, DeviceError> {
        self.ask(Channel::Agent, &Request::Screen)?.screen()
    }

    fn frame(&mut self) -> Result<Frame, DeviceError> {
        self.preview(1)
    }

    fn last_change(&self) -> u64 {
        self.inbox.last_change
    }

    fn preview(&mut self, shrink: u32) -> Result<Frame, DeviceError> {
        self.ask(Channel::Agent, &Request::Frame { shrink: shrink.max(1) })?.frame()
    }

    fn send(&mut self, batch: &[TimedInput]) -> Result<(), DeviceError> {
        self.ask(Channel::Agent, &Request::Send { batch }).map(drop)
    }

    fn advance(&mut self, until: Until) -> Result<(), DeviceError> {
        self.ask(Channel::Agent, &Request::Advance(until)).map(drop)
    }

    fn configure(&mut self, change: &Change) -> Result<(), DeviceError> {
        match *change {
            Change::Home => return self.ask(Channel::System, &SystemRequest::Home).map(drop),
            Change::KillProcess => return self.kill_process(),
            Change::Interrupt => return self.ask(Channel::System, &SystemRequest::Interrupt).map(drop),
            Change::Broadcast { ref action } => {
                return self.ask(Channel::System, &SystemRequest::Broadcast { action }).map(drop);
            }
            Change::Network { connected } => self.outages.network = !connected,
            Change::Storage { mounted } => self.outages.storage = !mounted,
            Change::Rotate { orientation } => self.held.orientation = Some(orientation),
            Change::Theme { theme } => self.held.theme = theme,
            Change::Fold { folded } if self.held.folded_size.is_some() => self.held.folded = folded,
            Change::Fold { .. } => return Err(DeviceError::Refused(format!("a {} does not fold", self.held.model))),
        }
        if matches!(self.ended, Some(DeviceError::Refused(_))) {
            return Ok(());
        }
        let held = self.held.clone();
        let request = match change {
            Change::Network { .. } | Change::Storage { .. } => SystemRequest::Outages { outages: self.outages },
            _ => SystemRequest::Screen { screen: ScreenState::of(&held) },
        };
        self.ask(Channel::System, &request).map(drop)
    }

    fn act(&mut self, act: &Act) -> Result<Sight, DeviceError> {
        self.ask(Channel::Agent, &Request::Act(act))?.sight()
    }

    fn stage(&mut self, world: &World) -> Result<(), DeviceError> {
        self.world = Some(world.clone());
        Ok(())
    }

    fn cue(&mut self, cue: &Cue) -> Result<(), DeviceError> {
        match self.ended {
            // The next launch brings its own.
            Some(DeviceError::Refused(_)) => Ok(()),
            _ => self.ask(Channel::Agent, &Request::Cue { cue }).map(drop),
        }
    }

    fn feed(&mut self, feed: &Feed) -> Result<(), DeviceError> {
        self.ask(Channel::Agent, &Request::Feed { feed }).map(drop)
    }

    fn treat_writes(&mut self, how: Writes) -> Result<(), DeviceError> {
        let has_changed = self.writes.as_mut().is_some_and(|writes| std::mem::replace(writes, how) != how);
        // A later process learns it from its plan.
        if has_changed && self.ended.is_none() {
            self.ask(Channel::Agent, &json!({"op": "feed", "feed": {"feed": "writes", "writes": how}}))?;
        }
        Ok(())
    }

    fn withheld(&self) -> Withheld {
        self.inbox.withheld.clone()
    }

    fn save_state(&mut self) -> Result<AppState, DeviceError> {
        self.ask(Channel::Agent, &Request::SaveState)?.state()
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.inbox.take_events()
    }
}

impl Drop for VirtualDevice {
    fn drop(&mut self) {
        self.host.devices_in_use.fetch_sub(1, Ordering::Relaxed);
        let Some(key) = self.key.take().filter(|_| !self.cancel.is_cancelled()) else { return };
        if let (Some(session), Some(app)) = (self.jvm.take(), self.app.take()) {
            self.host.pool.put(key, Warm { session, app }, self.is_clean);
        }
    }
}
