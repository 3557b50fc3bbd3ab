//! The routes for crashes, grouped across runs.

use actix_web::get;
use actix_web::web::{Json, Path, Query};
use retake_store::{CrashGroup, Page, PageRequest, Scope};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::auth::Caller;
use crate::problem::Result;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CrashFilter {
    package: Option<String>,
}

/// List groups of equal crashes, the last to appear first
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(CrashFilter, PageRequest),
    responses((status = 200, description = "A page of groups", body = Page<CrashGroup>))
)]
#[get("/crashes")]
pub async fn list_crashes(
    caller: Caller,
    filter: Query<CrashFilter>,
    page: Query<PageRequest>,
) -> Result<Json<Page<CrashGroup>>> {
    caller.with(Scope::Read, move |tenant| tenant.crashes(filter.package.as_deref(), &page)).await.map(Json)
}

/// Get a group of equal crashes
#[utoipa::path(security(("bearer" = ["read"])), responses((status = 200, description = "The group", body = CrashGroup)))]
#[get("/crashes/{id}")]
pub async fn get_crash(caller: Caller, id: Path<String>) -> Result<Json<CrashGroup>> {
    caller.with(Scope::Read, move |tenant| tenant.crash(&id.parse()?)).await.map(Json)
}
