//! The form that starts a run.

use std::collections::BTreeMap;

use actix_web::{HttpRequest, post};
use retake_store::{Build, Expect, ListKind, Pace, PageRequest, Recording, RunOptions, Scope};

use super::PageResult;
use super::visit::{Fields, SubmittedForm, Visit};
use crate::problem::Result;
use crate::rest::devices::Device;
use crate::rest::runs::RunRequest;

const DEVICE_OPTIONS: [&str; 4] = ["orientation", "locale", "font-scale", "theme"];

/// What `run_form.html` offers.
pub struct RunForm {
    /// The builds to choose from, the newest first.
    pub builds: Vec<Build>,
    pub devices: Vec<Device>,
    pub matrices: Vec<String>,
    /// The secrets that the recordings need, and whether each is stored.
    pub secrets: BTreeMap<String, bool>,
    pub may_expect_crash: bool,
}

impl RunForm {
    pub fn new(visit: &Visit, builds: Vec<Build>, recordings: &[Recording]) -> Result<Self> {
        let stored = visit.tenant.secrets(&PageRequest::first(1000))?.items;
        let needed = recordings.iter().flat_map(|recording| &recording.secrets);
        let matrices = visit.tenant.lists(ListKind::Matrix, &PageRequest::default())?;
        Ok(Self {
            builds,
            devices: Device::all(&visit.tenant)?,
            matrices: matrices.map(|matrix| matrix.name).items,
            secrets: needed.map(|name| (name.clone(), stored.iter().any(|secret| secret.name == *name))).collect(),
            may_expect_crash: recordings.iter().any(|recording| recording.crashes),
        })
    }
}

/// Each device that was chosen, with the options that were chosen for all.
pub fn devices(sent: &Fields) -> Vec<String> {
    let options: String =
        DEVICE_OPTIONS.iter().filter_map(|name| Some(format!(",{name}={}", sent.get(name)?.trim()))).collect();
    sent.all("device").into_iter().map(|device| device + &options).collect()
}

#[post("/runs")]
pub async fn start(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Run, move |visit| {
        let secrets =
            sent.pairs().filter_map(|(name, value)| Some((name.strip_prefix("secret.")?.to_owned(), value.to_owned())));
        let options = RunOptions {
            pace: if sent.has("fast") { Pace::Fast } else { Pace::Recorded },
            expect: sent.has("expect_crash").then_some(Expect::Crash),
            strict: sent.has("strict"),
            secrets: secrets.collect(),
            allow_hosts: sent.words("hosts"),
            ..RunOptions::default()
        };
        let asked = RunRequest {
            build: sent.text("build"),
            recordings: sent.all("recording"),
            suite: None,
            devices: devices(&sent),
            matrix: sent.get("matrix"),
            options: Some(options),
        };
        let new = asked.into_run(&visit.tenant, visit.app.settings.limits.replays_in_a_run, visit.origin.clone())?;
        let run = visit.tenant.create_run(&new, None)?;
        for (name, value) in new.options.secrets.iter().filter(|_| sent.has("store_secrets") && visit.may(Scope::Edit))
        {
            visit.tenant.set_secret(name, value)?;
        }
        Ok(format!("/runs/{}", run.id))
    })
    .await
}
