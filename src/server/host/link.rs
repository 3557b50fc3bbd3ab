//! A host's requests to its server. Each is one try.

use std::fs::File;
use std::path::Path;

use reqwest::blocking::multipart::Form;
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::{Method, StatusCode};
use retake_report::search::SearchProgress;
use retake_workers::hosting::{Assignment, HostedApp, Offer, Owner, PREFIX, Presence, TICKET};

use crate::failure::Failure;
use crate::server::client::{UPLOAD_TIMEOUT, http_client, refusal};

pub enum Trouble {
    /// It may work in a moment.
    Passing(String),
    Refused(Failure),
}

type Answer<T> = Result<T, Trouble>;

pub struct Link {
    origin: String,
    token: String,
    http: Client,
}

impl Link {
    pub fn new(origin: &str, token: &str) -> reqwest::Result<Self> {
        Ok(Self { origin: origin.to_owned(), token: token.to_owned(), http: http_client(origin)? })
    }

    pub fn owner(&self) -> Answer<Owner> {
        send(self.request(Method::GET, "owner", ""))?.json().map_err(passing)
    }

    pub fn announce(&self, presence: &Presence) -> Answer<()> {
        send(self.request(Method::PUT, "presence", "").json(presence)).map(drop)
    }

    pub fn lease(&self, offer: &Offer) -> Answer<Option<Assignment>> {
        send(self.request(Method::POST, "leases", "").json(offer))?.json().map_err(passing)
    }

    pub fn heartbeat(&self, job: &Assignment) -> Answer<()> {
        let patience = std::time::Duration::from_millis(job.lease_ms / 3);
        send(self.request(Method::POST, "job/heartbeat", &job.ticket).timeout(patience)).map(drop)
    }

    pub fn progress(&self, job: &Assignment, progress: &SearchProgress) -> Answer<()> {
        send(self.request(Method::PUT, "job/progress", &job.ticket).json(progress)).map(drop)
    }

    pub fn hand_back(&self, job: &Assignment) -> Answer<()> {
        send(self.request(Method::DELETE, "job", &job.ticket)).map(drop)
    }

    pub fn app(&self, job: &Assignment) -> Answer<HostedApp> {
        send(self.request(Method::GET, "job/app", &job.ticket).timeout(UPLOAD_TIMEOUT))?.json().map_err(passing)
    }

    pub fn download(&self, job: &Assignment, route: &str, to: &Path) -> Answer<()> {
        let mut response = send(self.request(Method::GET, route, &job.ticket).timeout(UPLOAD_TIMEOUT))?;
        response.copy_to(&mut File::create(to).map_err(passing)?).map(drop).map_err(passing)
    }

    pub fn finish(&self, job: &Assignment, zip: &Path) -> Answer<()> {
        let form = Form::new().file("file", zip).map_err(passing)?;
        send(self.request(Method::POST, "job/result", &job.ticket).timeout(UPLOAD_TIMEOUT).multipart(form)).map(drop)
    }

    fn request(&self, method: Method, route: &str, ticket: &str) -> RequestBuilder {
        self.http
            .request(method, format!("{}{PREFIX}/{route}", self.origin))
            .bearer_auth(&self.token)
            .header(TICKET, ticket)
    }
}

fn send(request: RequestBuilder) -> Answer<Response> {
    let response = request.send().map_err(passing)?;
    match response.status() {
        status if status.is_success() => Ok(response),
        status if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
            Err(Trouble::Passing(status.to_string()))
        }
        status => Err(Trouble::Refused(refusal(status, &response.bytes().map_err(passing)?))),
    }
}

fn passing(error: impl Into<anyhow::Error>) -> Trouble {
    Trouble::Passing(error.into().root_cause().to_string())
}
