//! The webhook job: one signed POST that says a run has ended. Signatures follow Standard Webhooks.

use std::time::Duration;

use anyhow::{Context as _, ensure};
use aws_lc_rs::hmac;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::Url;
use reqwest::blocking::Client;
use reqwest::redirect::Policy;
use retake_store::{Job, PendingDelivery, Result, Tenant, Time};
use serde_json::{Value, json};

use crate::Context;
use retake_network::is_public;

const TIMEOUT: Duration = Duration::from_secs(10);
/// How often a delivery is tried.
///
/// Each wait is four times the last: with the default delay, the last attempt is half a day after the first.
const MAX_ATTEMPTS: u32 = 9;

pub fn run(context: &Context, job: &Job) -> Result<()> {
    let Some(delivery) = job.pending_delivery()? else { return job.finish_delivery(None, None) };
    let body = message(&job.tenant, &delivery)?.to_string();
    let sent = send(&delivery, &job.subject, body, &context.settings.private_webhook_hosts);
    let error = sent.err().map(|error| format!("{error:#}"));
    let retry_in = (job.attempt < MAX_ATTEMPTS).then(|| context.settings.retry_delay * 4u32.pow(job.attempt - 1));
    job.finish_delivery(error.as_deref(), retry_in)
}

/// Makes the message. It holds no text from the app, which might be private.
fn message(tenant: &Tenant, delivery: &PendingDelivery) -> Result<Value> {
    let run = tenant.run(&delivery.run)?;
    let build = tenant.build(&run.build_id)?;
    let replays = tenant.replays(&run.id)?.into_iter().map(|replay| {
        json!({
            "id": replay.id,
            "recording": replay.recording_id,
            "recording_name": replay.recording_name,
            "device": replay.device,
            "state": replay.state,
            "outcome": replay.outcome(),
        })
    });
    Ok(json!({
        "type": format!("run.{}", run.state.as_str()),
        "timestamp": run.ended_at,
        "data": {
            "id": run.id,
            "url": format!("{}/runs/{}", delivery.origin, run.id),
            "state": run.state,
            "outcome": run.outcome,
            "build": build.id,
            "commit": build.commit,
            "branch": build.branch,
            "replays": replays.collect::<Vec<_>>(),
        },
    }))
}

fn send(delivery: &PendingDelivery, id: &str, body: String, private_hosts: &[String]) -> anyhow::Result<()> {
    let url = Url::parse(&delivery.url)?;
    let host = url.host_str().context("the address has no host")?;
    let addresses = url.socket_addrs(|| None).with_context(|| format!("cannot find {host}"))?;
    let listed = private_hosts.iter().any(|listed| listed.eq_ignore_ascii_case(host));
    ensure!(
        listed || addresses.iter().all(|address| is_public(address.ip())),
        "{host} is a private address, and the server's operator has not listed it"
    );
    // The request goes to the addresses that were checked: no second look-up, no redirect and no proxy.
    let client = Client::builder().resolve_to_addrs(host, &addresses).redirect(Policy::none()).no_proxy();
    let timestamp = Time::now().utc().timestamp();
    let request = client.timeout(TIMEOUT).user_agent("Retake").build()?.post(url.clone());
    let answer = request
        .header("content-type", "application/json")
        .header("webhook-id", id)
        .header("webhook-timestamp", timestamp)
        .header("webhook-signature", signature(&delivery.key, id, timestamp, &body))
        .body(body)
        .send()
        .map_err(reqwest::Error::without_url)?;
    ensure!(answer.status().is_success(), "the receiver answered {}", answer.status());
    Ok(())
}

fn signature(key: &[u8], id: &str, timestamp: i64, body: &str) -> String {
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), format!("{id}.{timestamp}.{body}").as_bytes());
    format!("v1,{}", STANDARD.encode(tag))
}
