//! The routes for apps, which group builds by their package.

use actix_web::get;
use actix_web::web::{Json, Query};
use retake_store::{Build, Page, PageRequest, Scope};
use serde::Serialize;
use utoipa::ToSchema;

use crate::auth::Caller;
use crate::problem::Result;

/// An app exists for as long as it has a build. `/builds?package=` lists them all.
#[derive(Serialize, ToSchema)]
struct App {
    package: String,
    newest_build: Build,
}

/// List apps, by package
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of apps", body = Page<App>))
)]
#[get("/apps")]
pub async fn list_apps(caller: Caller, page: Query<PageRequest>) -> Result<Json<Page<App>>> {
    let builds = caller.with(Scope::Read, move |tenant| tenant.newest_builds(&page)).await?;
    Ok(Json(builds.map(|build| App { package: build.package.clone(), newest_build: build })))
}
