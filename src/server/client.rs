//! The REST API from the outside, as a CI job uses it.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use reqwest::blocking::RequestBuilder;
use reqwest::blocking::multipart::Form;
use reqwest::{Method, StatusCode};
use retake_device::Cancel;
use retake_report::{Outcome, ReplayReport};
use retake_store::{Content, RunOptions, State};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::output::count;
use crate::progress::Status;

/// The exit code for a result that cannot be known, after which CI may try again.
const UNKNOWN: u8 = 15;
const RETRY_EVERY: Duration = Duration::from_secs(1);
pub(super) const POLL_EVERY: Duration = Duration::from_millis(500);
/// Long enough for a server to restart.
const PATIENCE: Duration = Duration::from_secs(180);
/// A server that has never answered is more likely mistyped than restarting.
const FIRST_PATIENCE: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);
pub const UPLOAD_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(Deserialize)]
pub struct Run {
    pub id: String,
    pub url: String,
    pub state: State,
    pub outcome: Option<Outcome>,
    pub replays: Vec<Replay>,
}

#[derive(Deserialize)]
pub struct Replay {
    pub id: String,
    pub device: String,
    pub recording_name: String,
    pub state: State,
    pub outcome: Option<Outcome>,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
struct Page<T> {
    items: Vec<T>,
    next: Option<String>,
}

pub struct Client {
    origin: String,
    token: String,
    http: reqwest::blocking::Client,
    cancel: Cancel,
    has_answered: Cell<bool>,
}

impl Client {
    /// With the token that the environment has.
    pub fn connect(origin: &str, cancel: &Cancel) -> anyhow::Result<Self> {
        let token = std::env::var("RETAKE_TOKEN").ok().filter(|token| !token.trim().is_empty());
        let missing = || Failure::bad_input("missing_token", "--server needs an API token in RETAKE_TOKEN");
        Self::new(origin, token.ok_or_else(missing)?.trim(), cancel.clone())
    }

    pub fn new(origin: &str, token: &str, cancel: Cancel) -> anyhow::Result<Self> {
        let http = http_client(origin)?;
        Ok(Self { origin: origin.to_owned(), token: token.to_owned(), http, cancel, has_answered: Cell::new(false) })
    }

    /// Gives the id of `file` among `builds` or `recordings`, and sends it only if none has the same content and fields.
    pub fn upload(&self, kind: &str, file: &Path, fields: &[(&str, &str)]) -> anyhow::Result<String> {
        let hash = Content::of(file).with_context(|| format!("cannot read {}", file.display()))?.sha256;
        let find = || Ok(self.request(Method::GET, kind).query(fields).query(&[("sha256", &*hash), ("limit", "1")]));
        let uploaded = match parse::<Page<Value>>(&self.send(find)?)?.items.pop() {
            Some(known) => known,
            None => {
                let key = idempotency_key();
                let upload = || {
                    let texts = fields.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
                    let form =
                        texts.fold(Form::new(), |form, (name, value)| form.text(name, value)).file("file", file)?;
                    let request = self.request(Method::POST, kind).header("idempotency-key", &key);
                    Ok(request.timeout(UPLOAD_TIMEOUT).multipart(form))
                };
                parse(&self.send(upload)?)?
            }
        };
        uploaded["id"].as_str().map(str::to_owned).context("the server's answer has no id")
    }

    pub fn start_run(
        &self,
        build: &str,
        recordings: &[String],
        devices: &[String],
        options: &RunOptions,
    ) -> anyhow::Result<Run> {
        self.post("runs", &json!({ "build": build, "recordings": recordings, "devices": devices, "options": options }))
    }

    /// Gives the link.
    pub fn share(&self, run: &Run) -> anyhow::Result<String> {
        let share: Value = self.post(&format!("runs/{}/shares", run.id), &json!({}))?;
        share["url"].as_str().map(str::to_owned).context("the server's answer has no url")
    }

    /// Waits for a run to end, and gives each replay to `finished` as soon as it has, with its index.
    pub fn follow(
        &self,
        mut run: Run,
        status: &Status,
        mut finished: impl FnMut(usize, &Replay) -> anyhow::Result<()>,
    ) -> anyhow::Result<Run> {
        let mut seen = BTreeSet::new();
        loop {
            for (index, replay) in run.replays.iter().enumerate() {
                if replay.state == State::Finished && seen.insert(index) {
                    finished(index, replay)?;
                }
            }
            if run.state.is_over() {
                status.clear();
                return Ok(run);
            }
            let doing = if run.state == State::Queued { "Waiting for a device for" } else { "Running" };
            status.show(&format!("{doing} {}: {} done", count(run.replays.len(), "replay"), seen.len()));
            std::thread::sleep(POLL_EVERY);
            run = self.get(&format!("runs/{}", run.id))?;
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Asks once, and even when this client has been cancelled.
    pub fn cancel(&self, route: &str) -> anyhow::Result<()> {
        self.request(Method::POST, &format!("{route}/cancel")).timeout(FIRST_PATIENCE).send()?.error_for_status()?;
        Ok(())
    }

    /// The report of a finished replay. Its paths are names for [`Self::file`].
    pub fn report(&self, replay: &Replay) -> anyhow::Result<ReplayReport> {
        let route = format!("replays/{}", replay.id);
        let mut report = ReplayReport { recording: replay.recording_name.clone(), ..self.get(&route)? };
        let mut query = Some(String::new());
        while let Some(cursor) = query {
            let page: Page<_> = self.get(&format!("{route}/steps?limit=1000{cursor}"))?;
            report.steps.extend(page.items);
            query = page.next.map(|next| format!("&cursor={next}"));
        }
        for url in report.paths_mut() {
            let name = url.split_once(&format!("{route}/files/")).map(|(_, name)| name.to_owned());
            *url = name.filter(|name| is_plain_path(name)).with_context(|| format!("{url} is no file of a replay"))?;
        }
        Ok(report)
    }

    pub fn file(&self, replay: &Replay, name: &str) -> anyhow::Result<Vec<u8>> {
        self.bytes(&format!("replays/{}/files/{name}", replay.id))
    }

    pub fn junit(&self, run: &Run) -> anyhow::Result<Vec<u8>> {
        self.bytes(&format!("runs/{}/junit.xml", run.id))
    }

    pub fn upload_mapping(&self, build: &str, file: &Path) -> anyhow::Result<()> {
        let request = || self.request(Method::PUT, &format!("builds/{build}/mapping")).timeout(UPLOAD_TIMEOUT);
        self.send(|| Ok(request().multipart(Form::new().file("file", file)?))).map(drop)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, route: &str) -> anyhow::Result<T> {
        parse(&self.bytes(route)?)
    }

    pub(super) fn post<T: DeserializeOwned>(&self, route: &str, body: &Value) -> anyhow::Result<T> {
        let key = idempotency_key();
        parse(&self.send(|| Ok(self.request(Method::POST, route).header("idempotency-key", &key).json(body)))?)
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.http.request(method, format!("{}/api/v1/{route}", self.origin)).bearer_auth(&self.token)
    }

    pub(super) fn bytes(&self, route: &str) -> anyhow::Result<Vec<u8>> {
        self.send(|| Ok(self.request(Method::GET, route)))
    }

    /// Sends a request until it succeeds or is refused, and gives the body.
    fn send(&self, request: impl Fn() -> std::io::Result<RequestBuilder>) -> anyhow::Result<Vec<u8>> {
        let mut failing_since = None;
        while !self.cancel.is_cancelled() {
            let trouble = match request()?.send().and_then(|answer| Ok((answer.status(), answer.bytes()?))) {
                Ok((status, body)) => {
                    self.has_answered.set(true);
                    if status.is_success() {
                        return Ok(body.into());
                    }
                    if !status.is_server_error() && status != StatusCode::TOO_MANY_REQUESTS {
                        return Err(refusal(status, &body).into());
                    }
                    status.to_string()
                }
                Err(error) => format!("{}: {}", self.origin, anyhow::Error::from(error).root_cause()),
            };
            let patience = if self.has_answered.get() { PATIENCE } else { FIRST_PATIENCE };
            if failing_since.get_or_insert_with(Instant::now).elapsed() >= patience {
                let detail = format!("the server is not answering: {trouble}");
                return Err(Failure { code: "server_unreachable", detail, exit_code: UNKNOWN }.into());
            }
            std::thread::sleep(RETRY_EVERY);
        }
        Err(Failure::cancelled().into())
    }
}

pub fn http_client(origin: &str) -> reqwest::Result<reqwest::blocking::Client> {
    let http = reqwest::blocking::Client::builder().timeout(REQUEST_TIMEOUT).connect_timeout(FIRST_PATIENCE);
    let is_local = ["http://127.0.0.1", "http://localhost", "http://[::1]"].iter().any(|it| origin.starts_with(it));
    if is_local { http.no_proxy() } else { http }.build()
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> anyhow::Result<T> {
    serde_json::from_slice(body).context("the answer is not that of a Retake server")
}

pub fn refusal(status: StatusCode, body: &[u8]) -> Failure {
    let problem: Value = serde_json::from_slice(body).unwrap_or_default();
    // It ends the command or a job, so little is lost by never freeing the code.
    let code = problem["code"].as_str().map_or("refused", |code| code.to_owned().leak());
    Failure::bad_input(code, problem["detail"].as_str().unwrap_or(&format!("the server answered {status}")))
}

fn idempotency_key() -> String {
    uuid::Uuid::now_v7().to_string()
}

/// A name from a server must not lead out of the folder that it is saved in.
pub(super) fn is_plain_path(name: &str) -> bool {
    name.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':']))
}
