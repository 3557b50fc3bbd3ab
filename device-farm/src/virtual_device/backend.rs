//! What all the virtual devices of one farm share.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};

use retake_device::{API_LEVELS, Cancel};

use super::code::AppCode;
use super::pool::JvmPool;
use super::runtime::Runtime;
use super::sandbox::Sandbox;
use crate::cache::{Cache, HashCache};
use crate::error::{At, FarmError};
use crate::settings::{FarmSettings, Progress};

/// The settings, cache, runtimes, sandbox and warm JVMs that virtual devices are made from.
pub(crate) struct VirtualBackend {
    pub settings: FarmSettings,
    pub cache: Cache,
    hashes: HashCache,
    pub(super) pool: JvmPool,
    pub(super) devices_in_use: AtomicUsize,
    /// The runtime for each of `API_LEVELS`. Each has its own lock, so that fetching one holds up no other.
    runtimes: [Mutex<Option<Arc<Runtime>>>; API_LEVELS.len()],
    sandbox: OnceLock<Result<Sandbox, String>>,
    warned: Once,
}

impl VirtualBackend {
    pub fn warm_devices(&self) -> usize {
        self.pool.count(|_| true)
    }

    pub fn spare_devices(&self) -> usize {
        self.pool.count(|key| key.apk_sha256.is_none())
    }

    /// Whether any virtual device exists just now.
    pub fn is_busy(&self) -> bool {
        self.devices_in_use.load(Ordering::Relaxed) > 0
    }

    /// Translates a rewritten APK, or finds that done before.
    pub(super) fn code_of(&self, apk: &Path, cancel: &Cancel) -> Result<AppCode, FarmError> {
        let sha256 = self.hashes.of(apk, &self.cache).at(apk)?;
        AppCode::of(&self.cache, apk, sha256, &self.settings.apk_limits, cancel)
    }

    pub fn new(settings: FarmSettings, cache: Cache) -> Self {
        Self {
            pool: JvmPool::new(settings.max_idle_jvms(), settings.limits),
            settings,
            cache,
            hashes: HashCache::default(),
            devices_in_use: AtomicUsize::new(0),
            runtimes: Default::default(),
            sandbox: OnceLock::new(),
            warned: Once::new(),
        }
    }

    /// Gives the sandbox, or why there is none.
    pub fn sandbox(&self) -> Result<&Sandbox, &str> {
        self.sandbox.get_or_init(Sandbox::detect).as_ref().map_err(String::as_str)
    }

    /// Fails if there is no sandbox and apps are not trusted.
    pub fn check_isolation(&self) -> Result<(), FarmError> {
        match self.sandbox() {
            Err(why) if !self.settings.trusts_apps => Err(FarmError::NoIsolation(why.to_owned())),
            _ => Ok(()),
        }
    }

    /// Gives the runtime of an API level. Every virtual device needs one, so this is where an app that cannot be
    /// isolated is refused.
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
