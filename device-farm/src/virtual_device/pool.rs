//! JVMs that have run an app, been reset, and wait to run another process.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use retake_device::{Cancel, DeviceError};

use super::app::InstalledApp;
use super::guard::Guard;
use super::session::Session;
use crate::settings::DeviceLimits;

const LONGEST_WAIT: Duration = Duration::from_secs(5 * 60);
const CHECK_EVERY: Duration = Duration::from_secs(1);
const CANCEL_CHECK: Duration = Duration::from_millis(20);

/// What a JVM is bound to. A rewritten APK bears its tenant's signature, so no two tenants share one.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    /// Absent for a spare, which has run only our own app, and may be given any.
    pub apk_sha256: Option<String>,
    pub api: u32,
    pub sees_accesses: bool,
}

/// The JVM is dropped before the folders that it has mounted.
pub(super) struct Warm {
    pub session: Session,
    pub app: InstalledApp,
}

struct Waiting {
    key: Key,
    warm: Warm,
    /// The app may only have pretended to end, so its limits still hold.
    guard: Guard,
}

#[derive(Default)]
struct State {
    /// The longest waiting first.
    waiting: Vec<Waiting>,
    promised: Vec<Key>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    promise_ended: Condvar,
}

pub(super) struct Pool {
    shared: Arc<Shared>,
    size: usize,
    limits: DeviceLimits,
    watching: Once,
    closing: Cancel,
}

/// While it lasts, a JVM for its key is on its way, and is waited for.
pub(super) struct Promise {
    shared: Arc<Shared>,
    key: Key,
}

impl Pool {
    pub fn new(size: usize, limits: DeviceLimits) -> Self {
        Self { shared: Arc::default(), size, limits, watching: Once::new(), closing: Cancel::default() }
    }

    /// Counts them once all that are on their way have come.
    pub fn count(&self, is_counted: impl Fn(&Key) -> bool) -> usize {
        self.shared.settled().waiting.iter().filter(|one| is_counted(&one.key)).count()
    }

    /// One that has run this build, or else a spare.
    pub fn take(&self, key: &Key, or_spare: bool, cancel: &Cancel) -> Option<Warm> {
        let mut state = self.shared.lock();
        let place = |state: &State, key: &Key| state.waiting.iter().rposition(|one| one.key == *key);
        while place(&state, key).is_none() && state.promised.contains(key) && !cancel.is_cancelled() {
            state =
                self.shared.promise_ended.wait_timeout(state, CANCEL_CHECK).unwrap_or_else(PoisonError::into_inner).0;
        }
        let spare = or_spare.then(|| Key { apk_sha256: None, ..key.clone() });
        let place = place(&state, key).or_else(|| place(&state, &spare?))?;
        let mut warm = state.waiting.remove(place).warm;
        warm.session.is_alive().then_some(warm)
    }

    pub fn promise(&self, key: Key) -> Promise {
        self.shared.lock().promised.push(key.clone());
        Promise { shared: Arc::clone(&self.shared), key }
    }

    /// Returns at once. The JVM is reset and its app's data wiped meanwhile, so that no verdict waits for that.
    pub fn put(&self, key: Key, mut warm: Warm, is_reset: bool) {
        self.watching.call_once(|| {
            let shared = Arc::downgrade(&self.shared);
            std::thread::spawn(move || watch(&shared));
        });
        let (promise, closing, size, limits) =
            (self.promise(key.clone()), self.closing.clone(), self.size, self.limits);
        std::thread::spawn(move || {
            let reset = if is_reset { Ok(()) } else { warm.session.reset(limits, false, &closing) };
            let spent = match reset.and_then(|()| warm.app.clear_data().map_err(DeviceError::from)) {
                Ok(()) => {
                    let time = if key.apk_sha256.is_some() { LONGEST_WAIT } else { Duration::MAX };
                    let guard = Guard::new(DeviceLimits { time, ..limits }, Cancel::default());
                    let waiting = &mut promise.shared.lock().waiting;
                    waiting.push(Waiting { key, warm, guard });
                    let oldest = waiting.iter().position(|one| one.key.apk_sha256.is_some());
                    oldest.filter(|_| waiting.len() > size).map(|oldest| waiting.remove(oldest).warm)
                }
                Err(why) => {
                    tracing::debug!("a JVM is spent: {why}");
                    Some(warm)
                }
            };
            // The process may end once the promise has, and must leave no folder behind.
            drop(spent);
            drop(promise);
        });
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.closing.cancel();
        self.shared.settled().waiting.clear();
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        let promised = &mut self.shared.lock().promised;
        if let Some(place) = promised.iter().position(|key| *key == self.key) {
            promised.swap_remove(place);
        }
        self.shared.promise_ended.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn settled(&self) -> MutexGuard<'_, State> {
        let settled = self.promise_ended.wait_while(self.lock(), |state| !state.promised.is_empty());
        settled.unwrap_or_else(PoisonError::into_inner)
    }
}

fn watch(shared: &Weak<Shared>) {
    while let Some(shared) = shared.upgrade() {
        let is_within_limits = |one: &mut Waiting| {
            one.warm.session.is_alive() && one.guard.check(one.warm.session.process_id(), one.warm.app.folder()).is_ok()
        };
        shared.lock().waiting.retain_mut(is_within_limits);
        drop(shared);
        std::thread::sleep(CHECK_EVERY);
    }
}
