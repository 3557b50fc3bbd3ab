//! A run's progress as server-sent events. The database is the only source, so any process can serve any run.

use std::time::{Duration, Instant};

use actix_web::rt::time::{sleep, timeout};
use actix_web::web::{Bytes, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use futures_util::{StreamExt, stream};
use retake_store::{Scope, State, Tenant};
use serde::Serialize;
use tokio::sync::watch;

use super::results::Run;
use crate::auth::{Caller, on};
use crate::problem::{Problem, Result};
use crate::proxy::origin;
use crate::request::app;

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// How many replays are left when a run is near its end.
///
/// The end of a run is what a client waits for, so near it, each job that ends in this process brings a look.
const NEAR_THE_END: usize = 8;
/// The longest wait between two looks at a run.
///
/// A run may wait for hours, so one with no replay under way is looked at ever less often, down to this.
const LOOK_AT_LEAST_EVERY: Duration = Duration::from_secs(4);
/// How long the stream may carry nothing. Proxies close a connection that stays silent.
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
    let news = app(&request).store.job_news();
    let known = load(&tenant, &id, &origin).await?;
    let first = Bytes::from(event("run", &known));
    let watch = RunWatcher { request, news, tenant, origin, known, changed_at: Instant::now() };
    let rest = stream::unfold(watch, async |mut watch| Some((watch.next_events().await?, watch)));
    let events = stream::iter([first]).chain(rest).map(Ok::<_, Problem>);
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("x-accel-buffering", "no"))
        .streaming(events))
}

async fn load(tenant: &Tenant, id: &str, origin: &str) -> Result<Run> {
    let (id, origin) = (id.parse()?, origin.to_owned());
    on(tenant.clone(), move |tenant| tenant.check_access().and_then(|()| Run::load(tenant, &id, &origin))).await
}

fn event(name: &str, data: &impl Serialize) -> String {
    format!("event: {name}\ndata: {}\n\n", serde_json::json!(data))
}

/// How long to wait before the next look. The start of a run that has waited is told at most a quarter later.
fn interval(is_under_way: bool, unchanged_for: Duration) -> Duration {
    if is_under_way { LOOK_EVERY } else { (unchanged_for / 4).clamp(LOOK_EVERY, LOOK_AT_LEAST_EVERY) }
}

struct RunWatcher {
    request: HttpRequest,
    /// News of this process's jobs, last seen before `known` was read.
    news: watch::Receiver<()>,
    tenant: Tenant,
    origin: String,
    known: Run,
    changed_at: Instant,
}

impl RunWatcher {
    async fn pause(&mut self) {
        let left = self.known.replays.iter().filter(|replay| !replay.state.is_over()).count();
        let is_under_way = self.known.replays.iter().any(|replay| replay.state == State::Running);
        let mut wait = interval(is_under_way, self.changed_at.elapsed());
        // Otherwise the jobs of a busy server would bring looks without end.
        if left > NEAR_THE_END || wait > LOOK_EVERY {
            sleep(LOOK_EVERY).await;
            wait -= LOOK_EVERY;
        }
        timeout(wait, self.news.changed()).await.ok();
    }

    /// Waits for the next events. `None` ends the stream.
    ///
    /// A client that has not seen the run end then connects again.
    async fn next_events(&mut self) -> Option<Bytes> {
        let since = Instant::now();
        while !self.known.summary.state.is_over() && !app(&self.request).stopping.is_cancelled() {
            self.pause().await;
            let now = load(&self.tenant, self.known.summary.id.as_str(), &self.origin).await.ok()?;
            let changed = now.replays.iter().zip(&self.known.replays).filter(|(now, known)| now != known);
            let mut events: String = changed.map(|(replay, _)| event("replay", replay)).collect();
            if now.summary != self.known.summary {
                events += &event("run", &now);
            }
            self.known = now;
            if !events.is_empty() {
                self.changed_at = Instant::now();
                return Some(events.into());
            }
            if since.elapsed() + LOOK_AT_LEAST_EVERY > LONGEST_SILENCE {
                return Some(Bytes::from_static(b": waiting\n\n"));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_that_waits_is_looked_at_less_often() {
        let at = |is_under_way| [0, 8, 3600].map(|seconds| interval(is_under_way, Duration::from_secs(seconds)));
        assert_eq!(at(true), [LOOK_EVERY; 3]);
        assert_eq!(at(false), [LOOK_EVERY, Duration::from_secs(2), LOOK_AT_LEAST_EVERY]);
    }
}
