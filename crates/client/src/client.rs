//! Authenticated requests, which are sent again while the server is away.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Context;
use reqwest::Method;
use reqwest::blocking::RequestBuilder;
use retake_device::Cancel;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{ClientError, Refusal};
use crate::http::{self, CONNECT_TIMEOUT};

/// How often a run or a search is asked for its state.
pub(crate) const POLL_EVERY: Duration = Duration::from_millis(500);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// How long to retry a server that has answered before, which is long enough for it to restart.
const RETRY_FOR: Duration = Duration::from_secs(180);
/// How long to retry a server that has never answered, which is more likely mistyped than restarting.
const FIRST_RETRY_FOR: Duration = Duration::from_secs(5);

/// One page of a list.
#[derive(Deserialize)]
pub(crate) struct Page<T> {
    pub items: Vec<T>,
    pub next: Option<String>,
}

/// A connection to one server with one API token.
#[derive(Clone)]
pub struct Client {
    origin: String,
    token: String,
    http: reqwest::blocking::Client,
    cancel: Cancel,
    has_answered: Cell<bool>,
}

impl Client {
    /// Makes a client whose requests fail with [`ClientError::Cancelled`] once `cancel` is set.
    pub fn new(origin: &str, token: &str, cancel: Cancel) -> anyhow::Result<Self> {
        let http = http::client_for(origin)?;
        Ok(Self { origin: origin.to_owned(), token: token.to_owned(), http, cancel, has_answered: Cell::new(false) })
    }

    /// Returns a client of the same server that goes on when this one is cancelled.
    pub(crate) fn uncancellable(&self) -> Self {
        Self { cancel: Cancel::default(), ..self.clone() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Asks the server to cancel the run or search at `route`. It asks once, even if this client is cancelled.
    pub(crate) fn cancel(&self, route: &str) -> anyhow::Result<()> {
        self.request(Method::POST, &format!("{route}/cancel")).timeout(CONNECT_TIMEOUT).send()?.error_for_status()?;
        Ok(())
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, route: &str) -> anyhow::Result<T> {
        parse(&self.bytes(route)?)
    }

    pub(crate) fn post<T: DeserializeOwned>(&self, route: &str, body: &Value) -> anyhow::Result<T> {
        let key = idempotency_key();
        parse(&self.send(|| Ok(self.request(Method::POST, route).header("idempotency-key", &key).json(body)))?)
    }

    pub(crate) fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.http.request(method, format!("{}/api/v1/{route}", self.origin)).bearer_auth(&self.token)
    }

    pub(crate) fn bytes(&self, route: &str) -> anyhow::Result<Vec<u8>> {
        self.send(|| Ok(self.request(Method::GET, route)))
    }

    /// Sends a request until it succeeds or is refused, and gives the body.
    pub(crate) fn send(&self, request: impl Fn() -> std::io::Result<RequestBuilder>) -> anyhow::Result<Vec<u8>> {
        let mut failing_since = None;
        while !self.cancel.is_cancelled() {
            let failure = match request()?.send().and_then(|answer| Ok((answer.status(), answer.bytes()?))) {
                Ok((status, body)) => {
                    self.has_answered.set(true);
                    if status.is_success() {
                        return Ok(body.into());
                    }
                    if !http::is_transient(status) {
                        return Err(ClientError::Refused(Refusal::from_answer(status, &body)).into());
                    }
                    status.to_string()
                }
                Err(error) => format!("{}: {}", self.origin, anyhow::Error::from(error).root_cause()),
            };
            let limit = if self.has_answered.get() { RETRY_FOR } else { FIRST_RETRY_FOR };
            if failing_since.get_or_insert_with(Instant::now).elapsed() >= limit {
                return Err(ClientError::Unreachable(failure).into());
            }
            std::thread::sleep(RETRY_EVERY);
        }
        Err(ClientError::Cancelled.into())
    }
}

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> anyhow::Result<T> {
    serde_json::from_slice(body).context("the answer is not that of a Retake server")
}

pub(crate) fn idempotency_key() -> String {
    uuid::Uuid::now_v7().to_string()
}
