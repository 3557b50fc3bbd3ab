//! A run's progress as server-sent events. The database is the only source, so any process can serve any run.

use std::time::{Duration, Instant};

use actix_web::web::{Bytes, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use futures_util::{StreamExt, stream};
use retake_device::Cancel;
use retake_store::{Scope, Store, Tenant};
use serde::Serialize;

use super::results::Run;
use crate::auth::{Caller, on};
use crate::problem::{Problem, Result};
use crate::request::{app, origin};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// The end of a run is what a client waits for, so near it, each job that ends in this process brings a look.
const NEAR_THE_END: usize = 8;
const LISTEN_EVERY: Duration = Duration::from_millis(10);
/// Proxies close a connection that stays silent.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);

/// Follow a run
///
/// The first event is `run`, with the whole run. After it come a `replay` event whenever a replay changes, and a `run`
/// event whenever the run's state does. The stream ends after the `run` event of a run that has ended.
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "Server-sent events", body = String, content_type = "text/event-stream"))
)]
#[get("/runs/{id}/events")]
pub async fn follow_run(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    let (tenant, origin) = (caller.tenant(Scope::Read)?, origin(&request));
    let store = app(&request).store.clone();
    let news = store.job_news();
    let known = load(&tenant, &id, &origin).await?;
    let first = Bytes::from(event("run", &known));
    let watch = Watch { store, news, tenant, origin, known, stopping: app(&request).stopping.clone() };
    let rest = stream::unfold(watch, async |mut watch| Some((watch.next_events().await?, watch)));
    let events = stream::iter([first]).chain(rest).map(Ok::<_, Problem>);
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("x-accel-buffering", "no"))
        .streaming(events))
}

async fn load(tenant: &Tenant, id: &str, origin: &str) -> Result<Run> {
    let (id, origin) = (id.parse()?, origin.to_owned());
    on(tenant.clone(), move |tenant| Run::load(tenant, &id, &origin)).await
}

fn event(name: &str, data: &impl Serialize) -> String {
    format!("event: {name}\ndata: {}\n\n", serde_json::json!(data))
}

struct Watch {
    store: Store,
    /// As it was before `known` was read.
    news: u64,
    tenant: Tenant,
    origin: String,
    known: Run,
    stopping: Cancel,
}

impl Watch {
    async fn pause(&mut self) {
        let left = self.known.replays.iter().filter(|replay| !replay.state.is_over()).count();
        let (since, nap) = (Instant::now(), if left <= NEAR_THE_END { LISTEN_EVERY } else { LOOK_EVERY });
        loop {
            actix_web::rt::time::sleep(nap).await;
            let news = self.store.job_news();
            if std::mem::replace(&mut self.news, news) != news || since.elapsed() >= LOOK_EVERY {
                return;
            }
        }
    }

    /// `None` ends the stream. A client that has not seen the run end then connects again.
    async fn next_events(&mut self) -> Option<Bytes> {
        let since = Instant::now();
        while !self.known.summary.state.is_over() && !self.stopping.is_cancelled() {
            self.pause().await;
            let now = load(&self.tenant, self.known.summary.id.as_str(), &self.origin).await.ok()?;
            let changed = now.replays.iter().zip(&self.known.replays).filter(|(now, known)| now != known);
            let mut events: String = changed.map(|(replay, _)| event("replay", replay)).collect();
            if now.summary != self.known.summary {
                events += &event("run", &now);
            }
            self.known = now;
            if !events.is_empty() {
                return Some(events.into());
            }
            if since.elapsed() > LONGEST_SILENCE {
                return Some(Bytes::from_static(b": waiting\n\n"));
            }
        }
        None
    }
}
