//! The routes that start, list, cancel and delete runs.

use std::num::NonZeroU32;

use actix_web::http::StatusCode;
use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use retake_report::{Outcome, TestCase, junit_of_cases};
use retake_store::{
    ListKind, NewRun, Page, PageRequest, RecordingId, RunFilter, RunId, RunOptions, Scope, State, Tenant,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::results::{Run, RunSummary, outcome};
use super::{Idempotent, created, no_content};
use crate::auth::Caller;
use crate::device_names::{checked_device, checked_hosts};
use crate::problem::{Problem, Result};
use crate::proxy::origin;
use crate::request::{Body, app, blocking, idempotency_key};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RunRequest {
    /// A build's id.
    pub build: String,
    /// The ids of recordings. Each is replayed on each device.
    #[serde(default)]
    pub recordings: Vec<String>,
    /// The name of a suite, whose recordings are added.
    pub suite: Option<String>,
    /// Profiles, serials or filters such as `tablet,real,min-api=30`, with any options after commas.
    #[serde(default)]
    pub devices: Vec<String>,
    /// The name of a matrix, whose devices are added.
    pub matrix: Option<String>,
    pub options: Option<RunOptions>,
}

impl RunRequest {
    pub fn into_run(self, tenant: &Tenant, most_replays: usize, origin: String) -> Result<NewRun> {
        let with_list = |given: Vec<String>, kind, name: Option<String>| {
            let listed = name.map(|name| tenant.list(kind, &name)).transpose()?;
            Ok::<_, Problem>([given, listed.map(|list| list.items).unwrap_or_default()].concat())
        };
        let recordings = with_list(self.recordings, ListKind::Suite, self.suite)?;
        let devices = with_list(self.devices, ListKind::Matrix, self.matrix)?;
        let options = self.options.unwrap_or_default();
        let repeat = options.repeat.map_or(1, NonZeroU32::get) as usize;
        let count = recordings.len().saturating_mul(devices.len()).saturating_mul(repeat);
        if count > most_replays {
            let detail = format!("this is {count} replays, and a run may have {most_replays}");
            return Err(Problem::refused("too_many_replays", detail));
        }
        let devices = devices.iter().map(|name| checked_device(tenant, name)).collect::<Result<Vec<_>>>()?;
        options.user_patterns()?;
        options.about_streams()?;
        checked_hosts(&options.allow_hosts)?;
        let mut replays = Vec::with_capacity(count);
        for id in &recordings {
            let id: RecordingId = id.parse()?;
            replays.extend(devices.iter().flat_map(|device| std::iter::repeat_n((id.clone(), device.clone()), repeat)));
        }
        Ok(NewRun { build: self.build.parse()?, replays, options, origin })
    }
}

/// Start a run
#[utoipa::path(
    security(("bearer" = ["run"])),
    params(Idempotent),
    request_body = RunRequest,
    responses((status = 201, description = "The run", body = Run))
)]
#[post("/runs")]
pub async fn create_run(request: HttpRequest, caller: Caller, body: Body<RunRequest>) -> Result<HttpResponse> {
    let (tenant, key) = (caller.tenant(Scope::Run)?, idempotency_key(&request)?);
    let (asked, most_replays, origin) =
        (body.read().await?, app(&request).settings.limits.replays_in_a_run, origin(&request));
    let run = blocking(move || {
        let new = asked.into_run(&tenant, most_replays, origin)?;
        Ok(Run::load(&tenant, &tenant.create_run(&new, key.as_ref())?.id, &new.origin)?)
    });
    run.await.map(created)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RunQuery {
    /// A build's id.
    build: Option<String>,
    #[param(inline)]
    state: Option<State>,
    #[param(schema_with = outcome)]
    outcome: Option<Outcome>,
}

/// List runs, newest first
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(RunQuery, PageRequest),
    responses((status = 200, description = "A page of runs, without their replays", body = Page<RunSummary>))
)]
#[get("/runs")]
pub async fn list_runs(
    request: HttpRequest,
    caller: Caller,
    filter: Query<RunQuery>,
    page: Query<PageRequest>,
) -> Result<Json<Page<RunSummary>>> {
    let RunQuery { build, state, outcome } = filter.into_inner();
    let runs = caller.with(Scope::Read, move |tenant| tenant.runs(&RunFilter { build, state, outcome }, &page)).await?;
    let origin = origin(&request);
    Ok(Json(runs.map(|run| RunSummary::new(run, &origin))))
}

/// Get a run with its replays
#[utoipa::path(security(("bearer" = ["read"])), responses((status = 200, description = "The run", body = Run)))]
#[get("/runs/{id}")]
pub async fn get_run(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<Json<Run>> {
    let origin = origin(&request);
    caller.with(Scope::Read, move |tenant| Run::load(tenant, &id.parse()?, &origin)).await.map(Json)
}

/// Get the JUnit XML of a run that has ended
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "A suite for each device", body = String, content_type = "application/xml"))
)]
#[get("/runs/{id}/junit.xml")]
pub async fn get_junit(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    let loaded = caller.with(Scope::Read, move |tenant| {
        let run = tenant.run(&id.parse()?)?;
        let mut replays = tenant.replays(&run.id)?;
        for replay in &mut replays {
            if let Some(report) = &mut replay.report
                && let Some(failed) = report.failed_step
            {
                report.steps = tenant.steps(&replay.id, 0..failed + 1)?.into_iter().map(|step| step.report).collect();
            }
        }
        Ok((run, replays))
    });
    let (run, replays) = loaded.await?;
    if !run.state.is_over() {
        return Err(Problem::new(StatusCode::CONFLICT, "run_not_ended", "the run has not ended yet"));
    }
    let origin = origin(&request);
    let cases = replays.iter().enumerate().map(|(index, replay)| TestCase {
        device: &replay.device,
        recording: &replay.recording_name,
        report: replay.report.as_ref(),
        link: Some(format!("{origin}/runs/{}?replay={index}", run.id)),
    });
    Ok(HttpResponse::Ok().content_type("application/xml").body(junit_of_cases(&cases.collect::<Vec<_>>())))
}

/// Cancel a run
///
/// Replays that have finished keep their results. A run that has ended stays as it is.
#[utoipa::path(security(("bearer" = ["run"])), responses((status = 200, description = "The run", body = Run)))]
#[post("/runs/{id}/cancel")]
pub async fn cancel_run(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<Json<Run>> {
    let origin = origin(&request);
    let cancelled = caller.with(Scope::Run, move |tenant| {
        let id: RunId = id.parse()?;
        tenant.cancel_run(&id)?;
        Run::load(tenant, &id, &origin)
    });
    cancelled.await.map(Json)
}

/// Start a run of the replays that did not pass
#[utoipa::path(
    security(("bearer" = ["run"])),
    params(Idempotent),
    responses((status = 201, description = "The new run", body = Run))
)]
#[post("/runs/{id}/rerun")]
pub async fn rerun_failures(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    let (origin, key) = (origin(&request), idempotency_key(&request)?);
    let rerun = caller.with(Scope::Run, move |tenant| {
        Run::load(tenant, &tenant.rerun_failures(&id.parse()?, origin.clone(), key.as_ref())?.id, &origin)
    });
    rerun.await.map(created)
}

/// Delete a run with its files and share links
#[utoipa::path(security(("bearer" = ["edit"])), responses((status = 204, description = "It is deleted")))]
#[delete("/runs/{id}")]
pub async fn delete_run(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Edit, move |tenant| tenant.delete_run(&id.parse()?)).await.map(no_content)
}
