//! JVMs that have run an app, been reset, and wait to run it again.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use retake_device::{Cancel, Profile};

use super::app::InstalledApp;
use super::guard::Guard;
use super::session::Session;
use crate::settings::DeviceLimits;

const LONGEST_WAIT: Duration = Duration::from_secs(5 * 60);
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// What a JVM is bound to. A rewritten APK bears its tenant's signature, so no two tenants share one.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub apk_sha256: String,
    pub profile: Profile,
    pub sees_accesses: bool,
}

/// The JVM is dropped before the folder that it has mounted.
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

pub(super) struct Pool {
    /// The longest waiting first.
    waiting: Arc<Mutex<Vec<Waiting>>>,
    size: usize,
    limits: DeviceLimits,
    watching: Once,
}

impl Pool {
    pub fn new(size: usize, limits: DeviceLimits) -> Self {
        Self {
            waiting: Arc::default(),
            size,
            limits: DeviceLimits { time: LONGEST_WAIT, ..limits },
            watching: Once::new(),
        }
    }

    pub fn waiting(&self) -> usize {
        lock(&self.waiting).len()
    }

    pub fn take(&self, key: &Key) -> Option<Warm> {
        let mut waiting = lock(&self.waiting);
        let place = waiting.iter().rposition(|one| one.key == *key)?;
        let mut warm = waiting.remove(place).warm;
        warm.session.is_alive().then_some(warm)
    }

    pub fn put(&self, key: Key, warm: Warm) {
        self.watching.call_once(|| {
            let waiting = Arc::downgrade(&self.waiting);
            std::thread::spawn(move || watch(&waiting));
        });
        let mut waiting = lock(&self.waiting);
        waiting.push(Waiting { key, warm, guard: Guard::new(self.limits, Cancel::default()) });
        let oldest = (waiting.len() > self.size).then(|| waiting.remove(0));
        // Ending a JVM takes a moment, for which no other device need wait.
        drop(waiting);
        drop(oldest);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        lock(&self.waiting).clear();
    }
}

fn watch(waiting: &Weak<Mutex<Vec<Waiting>>>) {
    while let Some(waiting) = waiting.upgrade() {
        lock(&waiting).retain_mut(|one| one.guard.check(one.warm.session.process_id(), one.warm.app.folder()).is_ok());
        drop(waiting);
        std::thread::sleep(CHECK_EVERY);
    }
}

fn lock(waiting: &Mutex<Vec<Waiting>>) -> MutexGuard<'_, Vec<Waiting>> {
    waiting.lock().unwrap_or_else(PoisonError::into_inner)
}
