//! Probes and Prometheus metrics. They need no credential, so they say nothing about any tenant.

use std::time::Duration;

use actix_web::http::Method;
use actix_web::{HttpResponse, get, web};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use retake_store::Queue;

use crate::App;
use crate::problem::{Problem, Result};
use crate::request::blocking;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

/// The figures that Prometheus collects.
pub struct Metrics {
    registry: Registry,
    requests: Family<Labels, Histogram>,
    jobs: Family<Labels, Gauge>,
}

impl Metrics {
    pub fn new() -> Self {
        let requests: Family<Labels, Histogram> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 9)));
        let (jobs, mut registry) = (Family::default(), Registry::with_prefix("retake"));
        registry.register("http_request_seconds", "Time until the answer began", requests.clone());
        registry.register("jobs", "Jobs of all processes that are waiting or running", jobs.clone());
        Self { registry, requests, jobs }
    }

    pub fn count_request(&self, method: &Method, route: Option<String>, status: u16, elapsed: Duration) {
        // A client can invent methods, and each would become a series that is kept for ever.
        let known = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
        let method = if known.contains(method) { method.as_str() } else { "other" };
        let route = route.unwrap_or_else(|| "none".to_owned());
        let labels = vec![("method", method.to_owned()), ("route", route), ("status", status.to_string())];
        self.requests.get_or_create(&labels).observe(elapsed.as_secs_f64());
    }
}

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(alive).service(ready).service(metrics);
}

/// Tells whether a route is a probe's. Machines ask for these all day, so they are not logged.
pub fn is_probe(route: &str) -> bool {
    matches!(route, "/healthz" | "/readyz" | "/metrics")
}

#[get("/healthz")]
async fn alive() -> &'static str {
    "ok\n"
}

#[get("/readyz")]
async fn ready(app: web::Data<App>) -> Result<&'static str> {
    blocking(move || app.store.check().map(|()| "ok\n").map_err(Problem::unavailable)).await
}

#[get("/metrics")]
async fn metrics(app: web::Data<App>) -> Result<HttpResponse> {
    let text = blocking(move || {
        for &queue in Queue::ALL {
            let depth = app.store.queue_depth(queue)?;
            for (state, count) in [("waiting", depth.waiting), ("running", depth.running)] {
                let labels = vec![("queue", queue.as_str().to_owned()), ("state", state.to_owned())];
                app.metrics.jobs.get_or_create(&labels).set(count);
            }
        }
        let mut text = String::new();
        encode(&mut text, &app.metrics.registry).map_err(Problem::internal)?;
        Ok(text)
    });
    Ok(HttpResponse::Ok().content_type(OPEN_METRICS).body(text.await?))
}
