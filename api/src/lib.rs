//! The REST API and the portal.

mod auth;
mod device_names;
mod download;
mod health;
mod hosts;
mod html;
mod http_thread;
mod jwt;
mod links;
mod observe;
mod oidc;
mod openapi;
mod portal;
mod problem;
mod proxy;
mod rate;
mod recorder;
mod request;
mod rest;
mod rewriting;
mod searches;
mod server;
mod stall;
mod testers;
mod upload;
mod upload_slots;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use retake_device::Cancel;
use retake_store::{Quotas, Store};

pub use ipnet::IpNet;
pub use links::LinkKind;
pub use oidc::OidcProvider;
pub use recorder::{Recorder, RecordingDevices, RecordingFailure, RecordingTask, Subject};
pub use rewriting::{Rewriter, Rewriting, Rewritten};
pub use server::Server;

/// What a server's operator has chosen.
#[derive(Clone, Default)]
pub struct Settings {
    /// The address that people know the server by, with no path. Without it, links name the server's own.
    pub public_url: Option<String>,
    /// The peers whose `X-Forwarded-For` is believed. With none, a public URL implies one proxy nearby.
    pub trusted_proxies: Vec<IpNet>,
    pub limits: Limits,
    /// The quotas of organizations that sign themselves up, or `None` if they may not.
    pub sign_up: Option<Quotas>,
    pub oidc: Option<OidcProvider>,
    /// The workers' settings, whose lease and wait before a retry hold for hosts too.
    pub work: retake_workers::Settings,
}

/// How much a client may send, and how often.
#[derive(Debug, Clone)]
pub struct Limits {
    pub apk: retake_apk::Limits,
    pub recording: retake_recording::Limits,
    /// The largest size of R8's mapping, which is held in memory while a stack is translated.
    pub mapping_bytes: u64,
    pub json_bytes: usize,
    pub replays_in_a_run: usize,
    pub uploads_at_once: usize,
    /// How long a client may pause while it sends a body.
    pub stall: Duration,
    /// The limit for each organization, or `None` for no limit.
    pub requests_per_minute: Option<NonZeroU32>,
    /// The limit for each email address, or `None` for no limit.
    pub sign_ins_per_minute: Option<NonZeroU32>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            apk: retake_apk::Limits::default(),
            recording: retake_recording::Limits::default(),
            mapping_bytes: 256 << 20,
            json_bytes: 1 << 20,
            replays_in_a_run: 500,
            uploads_at_once: 256,
            stall: Duration::from_secs(30),
            requests_per_minute: NonZeroU32::new(12_000),
            sign_ins_per_minute: NonZeroU32::new(10),
        }
    }
}

/// What every handler shares.
struct App {
    store: Store,
    settings: Settings,
    rewriter: Box<Rewriter>,
    jwt: jwt::Keys,
    rates: rate::Rates,
    uploads: upload_slots::UploadSlots,
    metrics: health::Metrics,
    live_recordings: Arc<recorder::LiveRecordings>,
    /// Ends the streams that would otherwise hold up a shutdown.
    stopping: Cancel,
}
