//! The routes for share links.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use retake_report::Masking;
use retake_store::{NewShare, Page, PageRequest, Scope, Share, Tenant};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{created, no_content};
use crate::auth::Caller;
use crate::problem::Result;
use crate::proxy::origin;
use crate::request::{Body, app, blocking, expiry};
use crate::{App, LinkKind};

const DEFAULT_LIFE_SECONDS: u64 = 90 * 24 * 60 * 60;

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShareRequest {
    /// The id of the only replay to show.
    pub replay: Option<String>,
    /// The index of the step to open at, from 0.
    pub step: Option<u32>,
    /// In seconds. The default is 90 days.
    #[schema(minimum = 1, maximum = 315360000)]
    pub expires_in: Option<u64>,
    pub mask: Option<Masking>,
}

#[derive(Serialize, ToSchema)]
pub struct ShareLink {
    #[serde(flatten)]
    pub share: Share,
    /// It opens with no login, and is given only this once.
    pub url: String,
}

impl ShareLink {
    /// The URL of its Markdown for a ticket.
    pub fn ticket(&self) -> String {
        let (page, fragment) = self.url.split_at(self.url.find('#').unwrap_or(self.url.len()));
        format!("{page}/ticket.md{fragment}")
    }
}

impl ShareRequest {
    pub(crate) fn grant(self, app: &App, tenant: &Tenant, run: &str, origin: &str) -> Result<ShareLink> {
        let replay = self.replay.as_deref().map(str::parse).transpose()?;
        let expires_at = expiry(self.expires_in.unwrap_or(DEFAULT_LIFE_SECONDS))?;
        let new = NewShare { replay, step: self.step, masking: self.mask.unwrap_or_default(), expires_at };
        let (share, secret) = tenant.create_share(&run.parse()?, new)?;
        Ok(ShareLink { share, url: app.link(LinkKind::Share, origin, &secret) })
    }
}

/// Make a link to a run that needs no login
#[utoipa::path(
    security(("bearer" = ["share"])),
    request_body = Option<ShareRequest>,
    responses((status = 201, description = "The link", body = ShareLink))
)]
#[post("/runs/{id}/shares")]
pub async fn create_share(
    request: HttpRequest,
    caller: Caller,
    id: Path<String>,
    body: Body<ShareRequest>,
) -> Result<HttpResponse> {
    let tenant = caller.tenant(Scope::Share)?;
    let (asked, app, origin) = (body.read().await?, app(&request).clone(), origin(&request));
    blocking(move || asked.grant(&app, &tenant, &id, &origin)).await.map(created)
}

/// List the share links of a run, newest first
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of links, without their URLs", body = Page<Share>))
)]
#[get("/runs/{id}/shares")]
pub async fn list_shares(caller: Caller, id: Path<String>, page: Query<PageRequest>) -> Result<Json<Page<Share>>> {
    caller.with(Scope::Read, move |tenant| tenant.shares(&id.parse()?, &page)).await.map(Json)
}

/// Revoke a share link
#[utoipa::path(security(("bearer" = ["share"])), responses((status = 204, description = "It opens no more")))]
#[delete("/shares/{id}")]
pub async fn revoke_share(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Share, move |tenant| tenant.revoke_share(&id.parse()?)).await.map(no_content)
}
