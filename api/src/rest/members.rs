//! The routes for an organization's members and their invitations.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post};
use retake_store::{Member, Page, PageRequest, Role, Scope};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{created, no_content};
use crate::LinkKind;
use crate::auth::{Caller, on};
use crate::problem::Result;
use crate::proxy::origin;
use crate::request::{Body, app};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct InvitationRequest {
    email: String,
    role: Role,
}

#[derive(Serialize, ToSchema)]
struct Invitation {
    #[serde(flatten)]
    member: Member,
    /// The page where the member chooses a password. Pass it on yourself: Retake sends no mail.
    url: String,
    /// The same secret, for accepting through the API.
    invitation: String,
}

fn invited(request: &HttpRequest, (member, invitation): (Member, String)) -> HttpResponse {
    let url = app(request).link(LinkKind::Invitation, &origin(request), &invitation);
    created(Invitation { member, url, invitation })
}

/// Invite a person
#[utoipa::path(
    security(("bearer" = ["admin"])),
    request_body = InvitationRequest,
    responses((status = 201, description = "The member and the invitation", body = Invitation))
)]
#[post("/members")]
pub async fn invite_member(
    request: HttpRequest,
    caller: Caller,
    body: Body<InvitationRequest>,
) -> Result<HttpResponse> {
    let (tenant, InvitationRequest { email, role }) = (caller.tenant(Scope::Admin)?, body.read().await?);
    Ok(invited(&request, on(tenant, move |tenant| tenant.invite(&email, role)).await?))
}

/// Let a member choose a new password
#[utoipa::path(
    security(("bearer" = ["admin"])),
    responses((status = 201, description = "The member and a new invitation", body = Invitation))
)]
#[post("/members/{id}/invitation")]
pub async fn invite_again(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    Ok(invited(&request, caller.with(Scope::Admin, move |tenant| tenant.invite_again(&id.parse()?)).await?))
}

/// List members, newest first
#[utoipa::path(
    security(("bearer" = ["admin"])),
    params(PageRequest),
    responses((status = 200, description = "A page of members", body = Page<Member>))
)]
#[get("/members")]
pub async fn list_members(caller: Caller, page: Query<PageRequest>) -> Result<Json<Page<Member>>> {
    caller.with(Scope::Admin, move |tenant| tenant.members(&page)).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RoleChange {
    role: Role,
}

/// Change a member's role
///
/// Their tokens lose the scopes that the role lacks. Invitations and links that it could not make end.
#[utoipa::path(
    security(("bearer" = ["admin"])),
    request_body = RoleChange,
    responses((status = 200, description = "The member", body = Member))
)]
#[patch("/members/{id}")]
pub async fn set_role(caller: Caller, id: Path<String>, body: Body<RoleChange>) -> Result<Json<Member>> {
    let (tenant, RoleChange { role }) = (caller.tenant(Scope::Admin)?, body.read().await?);
    on(tenant, move |tenant| tenant.set_role(&id.parse()?, role)).await.map(Json)
}

/// Remove a member
///
/// The tokens, invitations, links and webhooks that they made end too.
#[utoipa::path(security(("bearer" = ["admin"])), responses((status = 204, description = "Their sessions have ended")))]
#[delete("/members/{id}")]
pub async fn remove_member(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Admin, move |tenant| tenant.remove_member(&id.parse()?)).await.map(no_content)
}
