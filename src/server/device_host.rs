//! `retake device-host`: offers this machine's devices to a server.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use retake_client::http::parse_origin;
use retake_device_farm::{Farm, FarmSettings};
use retake_device_host::{Connection, Settings};
use retake_runner::Runner;

use super::serve::log_progress;
use super::settings::{DeviceArgs, FileLimitArgs, LogArgs};
use super::stop::Stop;
use crate::failure::Failure;
use crate::inputs::{self, Adb};

#[derive(clap::Args)]
pub struct HostArgs {
    /// The server's address. RETAKE_TOKEN holds an API token with the scope `host`, or, for virtual devices alone, a shared host's key
    #[arg(long, env = "RETAKE_SERVER", value_name = "URL", value_parser = parse_origin)]
    server: String,
    /// What the portal calls this machine [default: its host name]
    #[arg(long, env = "RETAKE_HOST_NAME", value_name = "NAME")]
    name: Option<String>,
    /// Offer only real devices, for which no JDK is needed
    #[arg(long, env = "RETAKE_NO_VIRTUAL", conflicts_with = "devices")]
    no_virtual: bool,
    /// On a real device, remove an installed copy of a job's app with its data, instead of refusing the job
    #[arg(long, env = "RETAKE_REPLACE_APP")]
    replace_app: bool,
    /// A file to touch every second while the host is well, for a supervisor's probe
    #[arg(long, env = "RETAKE_HEALTH_FILE", value_name = "FILE")]
    health_file: Option<PathBuf>,
    #[command(flatten)]
    adb: Adb,
    #[command(flatten)]
    devices: DeviceArgs,
    #[command(flatten)]
    files: FileLimitArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub fn run(args: &HostArgs) -> anyhow::Result<ExitCode> {
    args.logs.start();
    let token = inputs::token()
        .ok_or_else(|| Failure::bad_input("missing_token", "set RETAKE_TOKEN to a token with the scope `host`"))?;
    let (stop, server, limits) = (Stop::on_signals()?, Connection::new(&args.server, &token)?, args.files.limits());
    let (adb, replaces_apps, progress) = (args.adb.settings().adb, args.replace_app, Some(log_progress()));
    let farm = FarmSettings { adb, replaces_apps, apk_limits: limits.apk, progress, ..args.devices.farm() };
    let farm = Farm::open(farm).map_err(Failure::from)?;
    match if args.no_virtual { Ok(()) } else { farm.ready(&stop.asked) } {
        Err(error) if error.is_cancelled() => return Ok(ExitCode::SUCCESS),
        ready => ready.map_err(Failure::from)?,
    }
    let spares = if args.no_virtual { Some(0) } else { args.devices.spare_devices };
    let runner = Runner::new(farm, limits.recording).with_spares(spares);
    let settings = Settings {
        name: args.name.clone(),
        virtual_devices: if args.no_virtual { 0 } else { runner.farm.capacity() },
        health_file: args.health_file.clone(),
        drain: Duration::from_secs(args.devices.drain_seconds),
    };
    retake_device_host::serve(server, runner, settings, &stop.asked, || stop.is_urgent())?;
    Ok(ExitCode::SUCCESS)
}
