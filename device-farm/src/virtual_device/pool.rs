//! JVMs that have run an app, been reset, and wait to run another process.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use retake_device::{Cancel, DeviceError};

use super::app::InstalledApp;
use super::connection::JvmConnection;
use super::watchdog::Watchdog;
use crate::settings::DeviceLimits;

/// How long a JVM waits for its build to be run again. A spare waits for ever.
const MAX_IDLE_TIME: Duration = Duration::from_secs(5 * 60);
const LIMIT_CHECK_INTERVAL: Duration = Duration::from_secs(1);
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// What a JVM is bound to. A rewritten APK bears its tenant's signature, so no two tenants share one.
#[derive(Clone, PartialEq)]
pub(super) struct PoolKey {
    /// The build that it has run. It is absent for a spare, which has run only our own app, and may be given any.
    pub apk_sha256: Option<String>,
    pub api: u32,
    pub sees_accesses: bool,
}

/// A JVM with the folders that it has mounted. The JVM is dropped first.
pub(super) struct WarmJvm {
    pub connection: JvmConnection,
    pub app: InstalledApp,
}

struct IdleJvm {
    key: PoolKey,
    warm: WarmJvm,
    /// The app may only have pretended to end, so its limits still hold.
    watchdog: Watchdog,
}

#[derive(Default)]
struct State {
    /// The JVMs that wait to be used, the longest waiting first.
    idle: Vec<IdleJvm>,
    pending_keys: Vec<PoolKey>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    pending_ended: Condvar,
}

/// The warm JVMs of a farm, each bound to one build.
pub(super) struct JvmPool {
    shared: Arc<Shared>,
    size: usize,
    limits: DeviceLimits,
    watching: Once,
    closing: Cancel,
}

/// A JVM that is on its way into the pool. While this value lasts, whoever asks for its key waits.
pub(super) struct PendingJvm {
    shared: Arc<Shared>,
    key: PoolKey,
}

impl JvmPool {
    pub fn new(size: usize, limits: DeviceLimits) -> Self {
        Self { shared: Arc::default(), size, limits, watching: Once::new(), closing: Cancel::default() }
    }

    /// Counts the idle JVMs, once all that are on their way have come.
    pub fn count(&self, is_counted: impl Fn(&PoolKey) -> bool) -> usize {
        self.shared.lock_when_none_pending().idle.iter().filter(|one| is_counted(&one.key)).count()
    }

    /// Takes a JVM that has run this build, or else a spare if `or_spare`.
    pub fn take(&self, key: &PoolKey, or_spare: bool, cancel: &Cancel) -> Option<WarmJvm> {
        let mut state = self.shared.lock();
        let position = |state: &State, key: &PoolKey| state.idle.iter().rposition(|one| one.key == *key);
        while position(&state, key).is_none() && state.pending_keys.contains(key) && !cancel.is_cancelled() {
            state = self
                .shared
                .pending_ended
                .wait_timeout(state, CANCEL_CHECK_INTERVAL)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        let spare = or_spare.then(|| PoolKey { apk_sha256: None, ..key.clone() });
        let position = position(&state, key).or_else(|| position(&state, &spare?))?;
        let mut warm = state.idle.remove(position).warm;
        warm.connection.is_alive().then_some(warm)
    }

    /// Says that a JVM for this key is on its way.
    pub fn announce(&self, key: PoolKey) -> PendingJvm {
        self.shared.lock().pending_keys.push(key.clone());
        PendingJvm { shared: Arc::clone(&self.shared), key }
    }

    /// Gives a JVM back, and returns at once. It is reset and its app's data wiped meanwhile, so that no verdict waits
    /// for that.
    pub fn put(&self, key: PoolKey, mut warm: WarmJvm, is_reset: bool) {
        self.watching.call_once(|| {
            let shared = Arc::downgrade(&self.shared);
            std::thread::spawn(move || watch(&shared));
        });
        let (pending, closing, size, limits) =
            (self.announce(key.clone()), self.closing.clone(), self.size, self.limits);
        std::thread::spawn(move || {
            let reset = if is_reset { Ok(()) } else { warm.connection.reset(limits, false, &closing) };
            let spent = match reset.and_then(|()| warm.app.clear_data().map_err(DeviceError::from)) {
                Ok(()) => {
                    let time = if key.apk_sha256.is_some() { MAX_IDLE_TIME } else { Duration::MAX };
                    let watchdog = Watchdog::new(DeviceLimits { time, ..limits }, Cancel::default());
                    let idle = &mut pending.shared.lock().idle;
                    idle.push(IdleJvm { key, warm, watchdog });
                    let oldest = idle.iter().position(|one| one.key.apk_sha256.is_some());
                    oldest.filter(|_| idle.len() > size).map(|oldest| idle.remove(oldest).warm)
                }
                Err(why) => {
                    tracing::debug!("a JVM is spent: {why}");
                    Some(warm)
                }
            };
            // The process may end once this JVM is no longer pending, and must leave no folder behind.
            drop(spent);
            drop(pending);
        });
    }
}

impl Drop for JvmPool {
    fn drop(&mut self) {
        self.closing.cancel();
        self.shared.lock_when_none_pending().idle.clear();
    }
}

impl Drop for PendingJvm {
    fn drop(&mut self) {
        let pending_keys = &mut self.shared.lock().pending_keys;
        if let Some(position) = pending_keys.iter().position(|key| *key == self.key) {
            pending_keys.swap_remove(position);
        }
        self.shared.pending_ended.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock_when_none_pending(&self) -> MutexGuard<'_, State> {
        let lock_when_none_pending = self.pending_ended.wait_while(self.lock(), |state| !state.pending_keys.is_empty());
        lock_when_none_pending.unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends each idle JVM that passes its limits, for as long as the pool lasts.
fn watch(shared: &Weak<Shared>) {
    while let Some(shared) = shared.upgrade() {
        let is_within_limits = |one: &mut IdleJvm| {
            one.warm.connection.is_alive()
                && one.watchdog.check(one.warm.connection.process_id(), one.warm.app.folder()).is_ok()
        };
        shared.lock().idle.retain_mut(is_within_limits);
        drop(shared);
        std::thread::sleep(LIMIT_CHECK_INTERVAL);
    }
}
