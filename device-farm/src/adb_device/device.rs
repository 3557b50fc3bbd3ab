use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use retake_device::protocol::Request;
use retake_device::{
    Act, Capability, Change, Cue, Device, DeviceError, Event, Frame, Launch, Profile, Sight, TimedInput, Until, World,
};
use retake_recording::Screen;
use retake_recording::world::{AppState, Feed};
use serde_json::json;

use super::adjustments::{self, Adjustments};
use super::app::InstalledApp;
use super::process::Process;
use super::{Lease, describe, foreground};
use crate::conversation::{Inbox, Reply, not_running};
use crate::virtual_device::Host;

/// From here on Android itself can give one app a language.
const HAS_APP_LOCALES: u32 = 33;
/// The app hears of a change only after the command that makes it has returned.
const CHANGE_ARRIVES: Until = Until::Settled { quiet: 700, limit: 3000 };

pub(crate) struct AdbDevice {
    host: Arc<Host>,
    profile: Profile,
    began: Instant,
    patience: u32,
    adjustments: Adjustments,
    app: Option<InstalledApp>,
    /// Or why there is none.
    process: Result<Process, DeviceError>,
    inbox: Inbox,
    world: Option<World>,
    /// The folder whose files the device has.
    staged: Option<PathBuf>,
    denies_permissions: bool,
    lease: Lease,
}

impl AdbDevice {
    pub fn open(host: Arc<Host>, lease: Lease, profile: Profile) -> Result<Self, DeviceError> {
        let mut device = Self {
            host,
            began: Instant::now(),
            patience: lease.watch(describe::patience(&lease.handle))?,
            adjustments: Adjustments::new(&lease.handle, &profile),
            profile,
            app: None,
            process: Err(not_running()),
            inbox: Inbox::default(),
            world: None,
            staged: None,
            denies_permissions: false,
            lease,
        };
        let imposed = device.adjustments.impose(&device.lease.device, &device.profile);
        device.lease.watch(imposed.and_then(|()| foreground::wake(&device.lease.handle)))?;
        Ok(device)
    }

    fn ask(&mut self, request: &Request<'_>) -> Result<Reply, DeviceError> {
        let limit = self.host.settings.limits.time;
        if self.began.elapsed() > limit {
            return Err(crate::settings::too_long(limit));
        }
        let reply = self.process.as_mut().map_err(|ended| ended.clone())?.ask(request, &mut self.inbox);
        self.lease.watch(reply).inspect_err(|error| {
            if !matches!(error, DeviceError::Refused(_)) {
                self.process = Err(error.clone());
            }
        })
    }

    fn installed(&self) -> Result<&InstalledApp, DeviceError> {
        self.app.as_ref().ok_or_else(|| DeviceError::Fault("no app is installed".to_owned()))
    }

    /// Whether a window of the system's was closed.
    fn clear_the_way(&mut self, screen: &Screen) -> Result<bool, DeviceError> {
        let may_be_covered = screen.windows.iter().all(|window| !window.focused);
        let was_covered = may_be_covered
            && self.lease.watch(foreground::clear(&self.lease.handle, &self.installed()?.info.package))?;
        was_covered.then(|| self.advance(CHANGE_ARRIVES)).transpose().map(|_| was_covered)
    }

    fn start_process(&mut self, launch: &Launch) -> Result<Process, DeviceError> {
        let app = self.installed()?;
        app.stop()?;
        if launch.clear_data {
            app.clear_data()?;
        }
        if launch.clear_data || self.denies_permissions != launch.deny_permissions {
            app.set_permissions(launch.deny_permissions)?;
        }
        let (api, locale) =
            (self.profile.api, Some(&self.profile.locale).filter(|&it| *it != self.lease.device.locale));
        locale.filter(|_| api >= HAS_APP_LOCALES).map(|tag| app.set_locale(tag)).transpose()?;
        let folder = self.world.as_ref().map(|world| world.folder.clone());
        folder.as_ref().filter(|_| folder != self.staged).map(|folder| app.stage(folder)).transpose()?;

        let plan = self.world.as_ref().map(|world| &world.plan);
        let mut setup =
            json!({"plan": plan, "patience": self.patience, "locale": locale.filter(|_| api < HAS_APP_LOCALES)});
        if plan.is_some() {
            setup["plan"]["folder"] = app.world.as_str().into();
        }
        let package = app.info.package.clone();
        (self.staged, self.denies_permissions) = (folder, launch.deny_permissions);
        Process::start(&self.lease.handle, &package, api, &setup, &mut self.inbox)
    }
}

impl Device for AdbDevice {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn supports(&self, capability: Capability) -> bool {
        matches!(capability, Capability::Streams | Capability::NativeCode | Capability::WebView)
    }

    fn install(&mut self, apk: &Path) -> Result<(), DeviceError> {
        (self.process, self.staged, self.denies_permissions) = (Err(not_running()), None, false);
        let (handle, settings) = (&self.lease.handle, &self.host.settings);
        let installed =
            InstalledApp::install(handle, self.profile.api, apk, settings, self.app.as_ref(), &mut self.adjustments);
        self.app = Some(self.lease.watch(installed)?);
        Ok(())
    }

    fn launch(&mut self, launch: &Launch) -> Result<(), DeviceError> {
        if launch.stop || launch.clear_data || self.process.is_err() {
            self.process = Err(not_running());
            let started = self.start_process(launch);
            self.process = self.lease.watch(started);
        } else if let Some(cue) = self.world.as_ref().map(|world| world.plan.cue.clone()) {
            self.cue(&cue)?;
        }
        let start = self.process.as_ref().map_err(Clone::clone)?.agent.start(launch.record, self.world.is_some())?;
        self.lease.watch(self.installed()?.open(launch.link.as_deref()))?;
        self.ask(&start).map(drop)
    }

    fn now(&self) -> u64 {
        self.inbox.now
    }

    fn screen(&mut self) -> Result<Screen, DeviceError> {
        let screen = self.ask(&Request::Screen)?.screen()?;
        if self.clear_the_way(&screen)? { self.ask(&Request::Screen)?.screen() } else { Ok(screen) }
    }

    fn frame(&mut self) -> Result<Frame, DeviceError> {
        self.preview(1)
    }

    fn preview(&mut self, shrink: u32) -> Result<Frame, DeviceError> {
        self.ask(&Request::Frame { shrink: shrink.max(1) })?.frame()
    }

    fn last_change(&self) -> u64 {
        self.inbox.last_change
    }

    fn send(&mut self, batch: &[TimedInput]) -> Result<(), DeviceError> {
        self.ask(&Request::Send { batch }).map(drop)
    }

    fn advance(&mut self, until: Until) -> Result<(), DeviceError> {
        self.ask(&Request::Advance(until)).map(drop)
    }

    fn configure(&mut self, change: &Change) -> Result<(), DeviceError> {
        self.lease.watch(self.adjustments.change(change))?;
        match self.process {
            Err(DeviceError::Refused(_)) => Ok(()),
            _ => self.advance(CHANGE_ARRIVES),
        }
    }

    fn act(&mut self, act: &Act) -> Result<Sight, DeviceError> {
        let sight = self.ask(&Request::Act(act))?.sight()?;
        if self.clear_the_way(&sight.screen)? {
            self.ask(&Request::Act(&Act { direct: None, ..*act }))?.sight()
        } else {
            Ok(sight)
        }
    }

    fn stage(&mut self, world: &World) -> Result<(), DeviceError> {
        self.world = Some(world.clone());
        Ok(())
    }

    fn cue(&mut self, cue: &Cue) -> Result<(), DeviceError> {
        match self.process {
            // The next launch brings its own.
            Err(DeviceError::Refused(_)) => Ok(()),
            _ => self.ask(&Request::Cue { cue }).map(drop),
        }
    }

    fn feed(&mut self, feed: &Feed) -> Result<(), DeviceError> {
        self.ask(&Request::Feed { feed }).map(drop)
    }

    fn save_state(&mut self) -> Result<AppState, DeviceError> {
        self.ask(&Request::SaveState)?.state()
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.inbox.take_events()
    }
}

impl Drop for AdbDevice {
    fn drop(&mut self) {
        self.process = Err(not_running());
        let _ = self.lease.watch(adjustments::undo_leftovers(&self.lease.handle.uncancellable()));
    }
}
