//! The job loop and its jobs: replays, searches, webhook deliveries and the sweep.

pub mod attempts;
pub mod hosting;
mod lease;
mod pixels;
mod replay;
mod replayer;
mod results;
pub mod search;
mod webhook;

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use retake_device::Cancel;
use retake_store::{Job, Queue, Store, Time};

pub use replayer::{Replayer, SearchTask, Task, Upload};
pub use results::gather;

/// How often an idle worker looks for jobs that another process has queued.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const STOP_CHECK: Duration = Duration::from_millis(20);
const WEBHOOK_WORKERS: usize = 2;

/// How workers pace their jobs, and where they may send webhooks.
#[derive(Debug, Clone)]
pub struct Settings {
    /// How long after a worker's last sign of life its job goes to another.
    pub lease: Duration,
    /// The wait before a second attempt. Later waits are longer.
    pub retry_delay: Duration,
    pub sweep_every: Duration,
    /// Hosts that webhooks may be sent to although their addresses are not public.
    pub private_webhook_hosts: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lease: Duration::from_secs(30),
            retry_delay: Duration::from_secs(2),
            sweep_every: Duration::from_secs(30),
            private_webhook_hosts: Vec::new(),
        }
    }
}

/// Threads that work through the job table. Dropping it stops them at once, and hands their jobs back.
pub struct Workers {
    context: Arc<Context>,
    threads: Vec<JoinHandle<()>>,
}

struct Context {
    store: Store,
    settings: Settings,
    /// Set when no more jobs are to be taken.
    draining: Cancel,
    /// Set when the jobs in hand are to be given up too.
    stopping: Cancel,
}

impl Workers {
    /// Starts the workers. With no `replayer`, replays are left to other processes.
    pub fn start(store: Store, replayer: Option<Arc<dyn Replayer>>, settings: Settings) -> std::io::Result<Self> {
        let context = Arc::new(Context { store, settings, draining: Cancel::default(), stopping: Cancel::default() });
        let mut workers = Self { context, threads: Vec::new() };
        if let Some(replayer) = replayer {
            for _ in 0..replayer.capacity() {
                let replayer = Arc::clone(&replayer);
                workers.spawn("replay", move |context| {
                    context.serve(Queue::Replay, |job, cancel| replay::run(context, &*replayer, job, cancel));
                })?;
            }
        }
        for _ in 0..WEBHOOK_WORKERS {
            workers.spawn("webhook", |context| context.serve(Queue::Webhook, |job, _| webhook::run(context, job)))?;
        }
        workers.spawn("sweep", Context::sweep)?;
        Ok(workers)
    }

    fn spawn(&mut self, name: &str, work: impl FnOnce(&Context) + Send + 'static) -> std::io::Result<()> {
        let context = Arc::clone(&self.context);
        self.threads.push(thread::Builder::new().name(name.to_owned()).spawn(move || work(&context))?);
        Ok(())
    }

    /// Takes no more jobs, and lets those in hand finish until `enough` says to wait no longer.
    pub fn drain(self, enough: impl Fn() -> bool) {
        self.context.take_no_more();
        while !enough() && !self.threads.iter().all(JoinHandle::is_finished) {
            thread::sleep(STOP_CHECK);
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.context.take_no_more();
        self.context.stopping.cancel();
        for thread in self.threads.drain(..) {
            if thread.join().is_err() {
                tracing::error!("a worker panicked");
            }
        }
    }
}

impl Context {
    fn take_no_more(&self) {
        self.draining.cancel();
        self.store.wake_workers();
    }

    fn serve(&self, queue: Queue, work: impl Fn(&Job, &Cancel) -> retake_store::Result<()>) {
        while !self.draining.is_cancelled() {
            match self.store.claim(queue, self.settings.lease, LOOK_EVERY) {
                Ok(Some(job)) => lease::hold(self, &job, &work),
                Ok(None) => {}
                Err(error) => {
                    tracing::warn!(%error, "cannot look for jobs");
                    pause(self.settings.retry_delay, &self.draining);
                }
            }
        }
    }

    fn sweep(&self) {
        while !self.draining.is_cancelled() {
            match replay::end_stranded(self).and_then(|()| self.store.sweep(Time::now())) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => tracing::warn!(%error, "cannot sweep"),
            }
            pause(self.settings.sweep_every, &self.draining);
        }
    }
}

fn pause(span: Duration, unless: &Cancel) {
    let start = Instant::now();
    while start.elapsed() < span && !unless.is_cancelled() {
        thread::sleep(span.min(STOP_CHECK * 5));
    }
}
