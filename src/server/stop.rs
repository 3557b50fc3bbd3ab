//! The signals that stop a server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use retake_device::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Whether a server has been told to stop, and how urgently.
#[derive(Clone, Default)]
pub struct Stop {
    /// The flag that either signal sets.
    pub asked: Cancel,
    /// Whether it was Ctrl-C, from someone who is waiting. SIGTERM comes from a supervisor, which allows time to
    /// finish.
    interrupted: Arc<AtomicBool>,
}

impl Stop {
    pub fn on_signals() -> std::io::Result<Self> {
        let (stop, terminated) = (Self::default(), Arc::new(AtomicBool::new(false)));
        signal_hook::flag::register(SIGINT, Arc::clone(&stop.interrupted))?;
        signal_hook::flag::register(SIGTERM, Arc::clone(&terminated))?;
        let watched = stop.clone();
        thread::spawn(move || {
            wait_until(|| watched.is_urgent() || terminated.load(Ordering::Relaxed));
            watched.asked.cancel();
        });
        Ok(stop)
    }

    pub fn is_urgent(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn wait(&self) {
        wait_until(|| self.asked.is_cancelled());
    }
}

fn wait_until(done: impl Fn() -> bool) {
    while !done() {
        thread::sleep(LOOK_EVERY);
    }
}
