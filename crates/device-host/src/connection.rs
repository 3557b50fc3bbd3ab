//! A host's requests to its server. Each is one try.

use std::fs::File;
use std::path::Path;

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use reqwest::blocking::{Client, RequestBuilder, Response};
use retake_client::Refusal;
use retake_client::http::{self, TRANSFER_TIMEOUT};
use retake_report::search::SearchProgress;
use retake_workers::hosting::{Assignment, HostedApp, Offer, Owner, PREFIX, Presence, TICKET};

/// Why a request failed.
pub(crate) enum RequestError {
    /// The same request may work in a moment.
    Transient(String),
    Refused(Refusal),
}

type Answer<T> = Result<T, RequestError>;

/// A server's routes for hosts, with the credential for them.
pub struct Connection {
    origin: String,
    token: String,
    http: Client,
}

impl Connection {
    pub fn new(origin: &str, token: &str) -> reqwest::Result<Self> {
        Ok(Self { origin: origin.to_owned(), token: token.to_owned(), http: http::client_for(origin)? })
    }

    pub(crate) fn owner(&self) -> Answer<Owner> {
        send(self.request(Method::GET, "owner", ""))?.json().map_err(transient)
    }

    pub(crate) fn announce(&self, presence: &Presence) -> Answer<()> {
        send(self.request(Method::PUT, "presence", "").json(presence)).map(drop)
    }

    pub(crate) fn lease(&self, offer: &Offer) -> Answer<Option<Assignment>> {
        send(self.request(Method::POST, "leases", "").json(offer))?.json().map_err(transient)
    }

    pub(crate) fn heartbeat(&self, job: &Assignment) -> Answer<()> {
        let timeout = std::time::Duration::from_millis(job.lease_ms / 3);
        send(self.request(Method::POST, "job/heartbeat", &job.ticket).timeout(timeout)).map(drop)
    }

    pub(crate) fn progress(&self, job: &Assignment, progress: &SearchProgress) -> Answer<()> {
        send(self.request(Method::PUT, "job/progress", &job.ticket).json(progress)).map(drop)
    }

    pub(crate) fn hand_back(&self, job: &Assignment) -> Answer<()> {
        send(self.request(Method::DELETE, "job", &job.ticket)).map(drop)
    }

    pub(crate) fn app(&self, job: &Assignment) -> Answer<HostedApp> {
        send(self.request(Method::GET, "job/app", &job.ticket).timeout(TRANSFER_TIMEOUT))?.json().map_err(transient)
    }

    pub(crate) fn download(&self, job: &Assignment, route: &str, to: &Path) -> Answer<()> {
        let mut response = send(self.request(Method::GET, route, &job.ticket).timeout(TRANSFER_TIMEOUT))?;
        response.copy_to(&mut File::create(to).map_err(transient)?).map(drop).map_err(transient)
    }

    pub(crate) fn finish(&self, job: &Assignment, zip: &Path) -> Answer<()> {
        let form = Form::new().file("file", zip).map_err(transient)?;
        send(self.request(Method::POST, "job/result", &job.ticket).timeout(TRANSFER_TIMEOUT).multipart(form)).map(drop)
    }

    fn request(&self, method: Method, route: &str, ticket: &str) -> RequestBuilder {
        self.http
            .request(method, format!("{}{PREFIX}/{route}", self.origin))
            .bearer_auth(&self.token)
            .header(TICKET, ticket)
    }
}

fn send(request: RequestBuilder) -> Answer<Response> {
    let response = request.send().map_err(transient)?;
    match response.status() {
        status if status.is_success() => Ok(response),
        status if http::is_transient(status) => Err(RequestError::Transient(status.to_string())),
        status => Err(RequestError::Refused(Refusal::from_answer(status, &response.bytes().map_err(transient)?))),
    }
}

fn transient(error: impl Into<anyhow::Error>) -> RequestError {
    RequestError::Transient(error.into().root_cause().to_string())
}
