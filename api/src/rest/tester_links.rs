//! The routes for the links that give testers a recording app.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use retake_store::{Page, PageRequest, Scope, TesterLink};

use super::{created, no_content};
use crate::auth::Caller;
use crate::problem::Result;
use crate::proxy::origin;
use crate::request::{Body, app, blocking};
use crate::testers::{NewTesterLink, TesterLinkRequest};

/// Make a link from which testers install a build that records on their own phones
#[utoipa::path(
    security(("bearer" = ["share"])),
    request_body = Option<TesterLinkRequest>,
    responses((status = 201, description = "The link", body = NewTesterLink))
)]
#[post("/builds/{id}/tester-links")]
pub async fn create_tester_link(
    request: HttpRequest,
    caller: Caller,
    id: Path<String>,
    body: Body<TesterLinkRequest>,
) -> Result<HttpResponse> {
    let (tenant, app, origin) = (caller.tenant(Scope::Share)?, app(&request).clone(), origin(&request));
    // The link gives the app, and lets recordings in.
    caller.tenant(Scope::Read).and(caller.tenant(Scope::Upload))?;
    let asked = body.read().await?;
    blocking(move || app.link_testers(&tenant, &id.parse()?, &asked, &origin)).await.map(created)
}

/// List the tester links of a build, newest first
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of links, without their URLs", body = Page<TesterLink>))
)]
#[get("/builds/{id}/tester-links")]
pub async fn list_tester_links(
    caller: Caller,
    id: Path<String>,
    page: Query<PageRequest>,
) -> Result<Json<Page<TesterLink>>> {
    caller.with(Scope::Read, move |tenant| tenant.tester_links(&id.parse()?, &page)).await.map(Json)
}

/// Revoke a tester link, and the token in the apps that it gave
#[utoipa::path(security(("bearer" = ["share"])), responses((status = 204, description = "It works no more")))]
#[delete("/tester-links/{id}")]
pub async fn revoke_tester_link(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Share, move |tenant| tenant.revoke_tester_link(&id.parse()?)).await.map(no_content)
}
