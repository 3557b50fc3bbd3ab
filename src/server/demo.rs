//! `retake demo`: a server of its own, and the sample app sent through it as any CI job would send one.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use retake_api::{Server, Settings};
use retake_client::{Client, Replay, Run};
use retake_device_farm::FarmSettings;
use retake_report::Outcome;
use retake_runner::{Runner, rewriter};
use retake_store::{Quotas, RunOptions, Store};
use retake_workers::Workers;
use serde_json::json;

use super::admin::create_organization;
use super::serve::{listen, local_url};
use super::settings::LogArgs;
use super::stop::Stop;
use crate::failure::Failure;
use crate::inputs::Isolation;
use crate::output::{Output, note};
use crate::progress::Status;
use crate::remote::follow;

const RECORDING_NAME: &str = "Log a sighting of Saturn";
const DEVICES: [&str; 2] = ["pixel-8", "pixel-tablet"];

#[derive(clap::Args)]
pub struct DemoArgs {
    /// The address and port to answer on [default: a free port on this machine only]
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", hide_default_value = true)]
    listen: String,
    #[command(flatten)]
    isolation: Isolation,
}

pub fn run(args: &DemoArgs, output: Output) -> anyhow::Result<ExitCode> {
    LogArgs::only_warnings().start();
    let (stop, listener, status, settings) =
        (Stop::on_signals()?, listen(&args.listen)?, Status::default(), Settings::default());
    let farm = status.farm(FarmSettings { trusts_apps: args.isolation.trust_apps, ..FarmSettings::default() })?;
    let devices = Runner::ready(farm, settings.limits.recording, &stop.asked).map_err(Failure::from)?;

    let folder = tempfile::Builder::new().prefix("retake-demo-").tempdir()?;
    let store = Store::open(&retake_store::Settings { data: folder.path().to_owned(), ..Default::default() })?;
    let token = create_organization(&store, "demo", Quotas::default())?;
    let rewriter = rewriter(settings.limits.apk);
    let server = Server::start(store.clone(), settings, rewriter, listener)?;
    let devices = Arc::new(devices);
    server.offer(Arc::clone(&devices) as _);
    let _workers = Workers::start(store, Some(devices), retake_workers::Settings::default())?;

    let origin = local_url(server.address());
    let client = Client::new(&origin, &token, stop.asked.clone())?;
    let run = start_sample(&client, folder.path())?;
    let link = client.share(&run)?;
    let run = follow(&client, run, &status, |_, replay| {
        status.above(|| note(&describe(replay)));
        Ok(())
    })?;
    drop(client);

    let outcome = run.outcome.unwrap_or(Outcome::Error);
    note(&format!("\nTo try your own app, sign in at {origin} with the token {token}"));
    note("Serving until Ctrl-C. See both devices side by side:\n");
    output.result(&json!({ "outcome": outcome, "url": link, "server": origin, "token": token }), || link.clone());
    stop.wait();
    Ok(outcome.exit_code().into())
}

fn start_sample(client: &Client, folder: &Path) -> anyhow::Result<Run> {
    let (apk, recording) = (folder.join("sample.apk"), folder.join("sample.retake"));
    std::fs::write(&apk, retake_device_farm::SAMPLE_APK)?;
    std::fs::write(&recording, retake_device_farm::SAMPLE_RECORDING)?;
    let (build, recording) =
        (client.upload_build(&apk, &[])?, client.upload_recording_file(&recording, RECORDING_NAME)?);
    client.start_run(&build, &[recording], &DEVICES.map(str::to_owned), &RunOptions::default())
}

fn describe(replay: &Replay) -> String {
    let outcome = replay.outcome.map_or("", Outcome::name);
    let reason = replay.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    format!("{outcome:<11} {} on {}{reason}", replay.recording_name, replay.device)
}
