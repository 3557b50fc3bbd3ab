//! The routes that approve, list and delete baselines.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpResponse, delete, get, post};
use retake_store::{Baseline, Page, PageRequest, Region, Scope};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{created, no_content};
use crate::auth::{Caller, on};
use crate::problem::Result;
use crate::request::Body;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Approval {
    /// Without it, the regions of the baseline before stay.
    ignore: Option<Vec<Region>>,
}

/// Make a replay's frames the baseline for its recording and device
#[utoipa::path(
    security(("bearer" = ["edit"])),
    request_body = Option<Approval>,
    responses((status = 201, description = "The baseline", body = Baseline))
)]
#[post("/replays/{id}/approve")]
pub async fn approve_replay(caller: Caller, id: Path<String>, body: Body<Approval>) -> Result<HttpResponse> {
    let (tenant, Approval { ignore }) = (caller.tenant(Scope::Edit)?, body.read().await?);
    on(tenant, move |tenant| tenant.approve(&id.parse()?, ignore)).await.map(created)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct BaselineFilter {
    /// A recording's id.
    recording: Option<String>,
}

/// List baselines, newest first
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(BaselineFilter, PageRequest),
    responses((status = 200, description = "A page of baselines", body = Page<Baseline>))
)]
#[get("/baselines")]
pub async fn list_baselines(
    caller: Caller,
    filter: Query<BaselineFilter>,
    page: Query<PageRequest>,
) -> Result<Json<Page<Baseline>>> {
    caller.with(Scope::Read, move |tenant| tenant.baselines(filter.recording.as_deref(), &page)).await.map(Json)
}

/// Delete a baseline
#[utoipa::path(security(("bearer" = ["edit"])), responses((status = 204, description = "It is deleted")))]
#[delete("/baselines/{id}")]
pub async fn delete_baseline(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Edit, move |tenant| tenant.delete_baseline(&id.parse()?)).await.map(no_content)
}
