//! `retake serve` and `retake worker`.

use std::net::{SocketAddr, TcpListener};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use clap::Args;
use retake_api::{LinkKind, Server};
use retake_device_farm::{Farm, FarmSettings, Progress};
use retake_runner::{Runner, rewriter};
use retake_store::Store;
use retake_workers::{Replayer, Workers};

use super::admin::first_owner;
use super::settings::{ApiArgs, DeviceArgs, FileLimitArgs, LogArgs, StoreArgs, WorkArgs};
use super::stop::Stop;
use crate::failure::Failure;
use crate::output::{note, print};

const PROGRESS_EVERY: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct ServeArgs {
    /// The address and port to answer on; port 0 takes a free one
    #[arg(long, env = "RETAKE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// At the first start, make an organization for this person, and print the link where they choose a password
    #[arg(long, env = "RETAKE_OWNER", value_name = "EMAIL")]
    owner: Option<String>,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    api: ApiArgs,
}

#[derive(Args)]
pub struct WorkerArgs {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    devices: DeviceArgs,
    #[command(flatten)]
    files: FileLimitArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub fn serve(args: &ServeArgs) -> anyhow::Result<ExitCode> {
    args.worker.logs.start();
    let farm = args.worker.farm()?;
    let (stop, listener, store) = (Stop::on_signals()?, listen(&args.listen)?, args.worker.store.open()?);
    let settings = args.api.settings(&args.worker.files, &args.worker.work);
    let rewriter = rewriter(settings.limits.apk);
    let server = Server::start(store.clone(), settings, rewriter, listener)?;
    print(&format!("Retake is serving at {}", local_url(server.address())));
    let origin = args.api.public_url.clone().unwrap_or_else(|| local_url(server.address()));
    match (&args.owner, store.has_organizations()?) {
        (_, true) => {}
        (Some(email), false) => {
            let link = LinkKind::Invitation.url(&origin, &first_owner(&store, email)?, args.api.public_url.is_some());
            print(&format!("{email} becomes the owner at {link}"))
        }
        (None, false) => note(&format!(
            "There is no account yet. Start again with --owner EMAIL, or for an API token run: retake admin create-org NAME --data {}",
            args.worker.store.data.display()
        )),
    }
    args.worker.work_until(&stop, farm, store, Some(&server))
}

pub fn work(args: &WorkerArgs) -> anyhow::Result<ExitCode> {
    args.logs.start();
    args.work_until(&Stop::on_signals()?, args.farm()?, args.store.open()?, None)
}

impl WorkerArgs {
    /// Opens the farm. Returns `None` for a process that leaves replays to others.
    fn farm(&self) -> Result<Option<Farm>, Failure> {
        if self.work.no_devices {
            return Ok(None);
        }
        let (apk_limits, progress) = (self.files.limits().apk, Some(log_progress()));
        let farm = Farm::open(FarmSettings { apk_limits, progress, ..self.devices.farm() })?;
        farm.check_isolation()?;
        Ok(Some(farm))
    }

    fn work_until(
        &self,
        stop: &Stop,
        farm: Option<Farm>,
        store: Store,
        server: Option<&Server>,
    ) -> anyhow::Result<ExitCode> {
        let devices = farm.map(|farm| Runner::ready(farm, self.files.limits().recording, &stop.asked));
        let devices = match devices.transpose() {
            Ok(devices) => devices.map(|devices| Arc::new(devices.with_spares(self.devices.spare_devices))),
            Err(error) if error.is_cancelled() => return Ok(ExitCode::SUCCESS),
            Err(error) => return Err(Failure::from(error).into()),
        };
        if let Some((server, devices)) = server.zip(devices.clone()) {
            server.offer(devices);
        }
        let devices = devices.map(|devices| devices as Arc<dyn Replayer>);
        tracing::info!(devices = devices.as_ref().map_or(0, |devices| devices.capacity()), "waiting for jobs");
        let workers = Workers::start(store, devices, self.work.settings())?;

        stop.wait();
        tracing::info!("stopping; replays that do not finish go back to the queue");
        let (asked, allowed) = (Instant::now(), Duration::from_secs(self.devices.drain_seconds));
        workers.drain(|| stop.is_urgent() || asked.elapsed() >= allowed);
        Ok(ExitCode::SUCCESS)
    }
}

pub fn log_progress() -> Arc<dyn Fn(Progress) + Send + Sync> {
    let last_logged = Mutex::new(None::<Instant>);
    Arc::new(move |progress| match (progress, &mut *last_logged.lock().unwrap_or_else(PoisonError::into_inner)) {
        (Progress::Working(text), last) if last.is_none_or(|last| last.elapsed() >= PROGRESS_EVERY) => {
            *last = Some(Instant::now());
            tracing::info!("{text}");
        }
        (Progress::Notice(text), _) => tracing::warn!("{text}"),
        _ => {}
    })
}

pub fn listen(address: &str) -> Result<TcpListener, Failure> {
    let refused = |error| format!("cannot listen on {address}: {error}; choose another address with --listen");
    TcpListener::bind(address).map_err(|error| Failure::bad_input("cannot_listen", refused(error)))
}

/// Returns the URL by which a browser on this machine reaches a listener.
pub fn local_url(address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        format!("http://localhost:{}", address.port())
    } else {
        format!("http://{address}")
    }
}
