//! The routes for API tokens.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpResponse, delete, get, post};
use retake_store::{NewToken, Page, PageRequest, Scope, Scopes, Token};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{created, no_content};
use crate::auth::{Caller, on};
use crate::problem::Result;
use crate::request::{Body, expiry};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    name: String,
    scopes: Scopes,
    /// In seconds. Without it the token works until it is revoked.
    #[schema(minimum = 1, maximum = 315360000)]
    expires_in: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct CreatedToken {
    #[serde(flatten)]
    details: Token,
    /// What to send as `Authorization: Bearer`. It is given only this once.
    token: String,
}

/// Make an API token
#[utoipa::path(
    security(("bearer" = ["admin"])),
    request_body = TokenRequest,
    responses((status = 201, description = "The token", body = CreatedToken))
)]
#[post("/tokens")]
pub async fn create_token(caller: Caller, body: Body<TokenRequest>) -> Result<HttpResponse> {
    let (tenant, TokenRequest { name, scopes, expires_in }) = (caller.tenant(Scope::Admin)?, body.read().await?);
    let expires_at = expires_in.map(expiry).transpose()?;
    let made = on(tenant, move |tenant| tenant.create_token(&NewToken { name: &name, scopes, expires_at }));
    let (details, token) = made.await?;
    Ok(created(CreatedToken { details, token }))
}

/// List API tokens, newest first
#[utoipa::path(
    security(("bearer" = ["admin"])),
    params(PageRequest),
    responses((status = 200, description = "A page of tokens, without their secrets", body = Page<Token>))
)]
#[get("/tokens")]
pub async fn list_tokens(caller: Caller, page: Query<PageRequest>) -> Result<Json<Page<Token>>> {
    caller.with(Scope::Admin, move |tenant| tenant.tokens(&page)).await.map(Json)
}

/// Revoke an API token
#[utoipa::path(security(("bearer" = ["admin"])), responses((status = 204, description = "It works no more")))]
#[delete("/tokens/{id}")]
pub async fn revoke_token(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Admin, move |tenant| tenant.revoke_token(&id.parse()?)).await.map(no_content)
}
