//! The routes for an organization's stored secrets.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpResponse, delete, get, put};
use retake_store::{Page, PageRequest, Scope, Secret};
use serde::Deserialize;
use utoipa::ToSchema;

use super::no_content;
use crate::auth::{Caller, on};
use crate::problem::Result;
use crate::request::Body;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SecretValue {
    value: String,
}

/// Store a secret for the password fields of recordings
#[utoipa::path(
    security(("bearer" = ["edit"])),
    request_body = SecretValue,
    responses((status = 200, description = "The secret, without its value", body = Secret))
)]
#[put("/secrets/{name}")]
pub async fn set_secret(caller: Caller, name: Path<String>, body: Body<SecretValue>) -> Result<Json<Secret>> {
    let (tenant, SecretValue { value }) = (caller.tenant(Scope::Edit)?, body.read().await?);
    on(tenant, move |tenant| tenant.set_secret(&name, &value)).await.map(Json)
}

/// List the names of stored secrets
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of secrets, without their values", body = Page<Secret>))
)]
#[get("/secrets")]
pub async fn list_secrets(caller: Caller, page: Query<PageRequest>) -> Result<Json<Page<Secret>>> {
    caller.with(Scope::Read, move |tenant| tenant.secrets(&page)).await.map(Json)
}

/// Delete a secret
#[utoipa::path(security(("bearer" = ["edit"])), responses((status = 204, description = "It is deleted")))]
#[delete("/secrets/{name}")]
pub async fn delete_secret(caller: Caller, name: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Edit, move |tenant| tenant.delete_secret(&name)).await.map(no_content)
}
