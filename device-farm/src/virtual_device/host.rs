//! What all the virtual devices of one farm share.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};

use retake_device::{API_LEVELS, Cancel};

use super::pool::Pool;
use super::runtime::Runtime;
use super::sandbox::Sandbox;
use crate::cache::{Cache, Hashes};
use crate::controls::RecentControls;
use crate::error::FarmError;
use crate::settings::{FarmSettings, Progress};

pub(crate) struct Host {
    pub settings: FarmSettings,
    pub cache: Cache,
    pub hashes: Hashes,
    pub controls: RecentControls,
    pub(super) pool: Pool,
    pub(super) devices_in_use: AtomicUsize,
    /// One for each of `API_LEVELS`, so that fetching one holds up no other.
    runtimes: [Mutex<Option<Arc<Runtime>>>; API_LEVELS.len()],
    sandbox: OnceLock<Result<Sandbox, String>>,
    warned: Once,
}

impl Host {
    pub fn warm_devices(&self) -> usize {
        self.pool.count(|_| true)
    }

    pub fn spare_devices(&self) -> usize {
        self.pool.count(|key| key.apk_sha256.is_none())
    }

    pub fn new(settings: FarmSettings, cache: Cache) -> Self {
        Self {
            pool: Pool::new(settings.most_waiting(), settings.limits),
            settings,
            cache,
            hashes: Hashes::default(),
            controls: RecentControls::default(),
            devices_in_use: AtomicUsize::new(0),
            runtimes: Default::default(),
            sandbox: OnceLock::new(),
            warned: Once::new(),
        }
    }

    /// Or why there is none.
    pub fn sandbox(&self) -> Result<&Sandbox, &str> {
        self.sandbox.get_or_init(Sandbox::detect).as_ref().map_err(String::as_str)
    }

    pub fn check_isolation(&self) -> Result<(), FarmError> {
        match self.sandbox() {
            Err(why) if !self.settings.trusts_apps => Err(FarmError::NoIsolation(why.to_owned())),
            _ => Ok(()),
        }
    }

    /// Every virtual device needs one, so this is where an app that cannot be isolated is refused.
    pub fn runtime(&self, api: u32, cancel: &Cancel) -> Result<Arc<Runtime>, FarmError> {
        self.check_isolation()?;
        if let Err(why) = self.sandbox() {
            let notice = || Progress::Notice(format!("Apps run with your own rights and network: {why}"));
            self.warned.call_once(|| self.settings.report(notice()));
        }
        let level = API_LEVELS.iter().position(|&level| level == api);
        let level = level.ok_or_else(|| FarmError::Setup(format!("there is no API level {api}")))?;
        let mut known = self.runtimes[level].lock().unwrap_or_else(PoisonError::into_inner);
        match known.as_ref().filter(|runtime| runtime.is_cached(&self.cache)) {
            Some(runtime) => Ok(Arc::clone(runtime)),
            None => Ok(Arc::clone(known.insert(Arc::new(Runtime::set_up(&self.cache, api, &self.settings, cancel)?)))),
        }
    }
}
