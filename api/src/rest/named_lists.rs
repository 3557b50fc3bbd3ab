//! Suites of recordings and matrices of devices.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpResponse, delete, get, put};
use retake_store::{ListKind, NamedList, Page, PageRequest, Scope};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::no_content;
use crate::auth::{Caller, on};
use crate::device_names::checked_device;
use crate::problem::Result;
use crate::request::Body;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SuiteRequest {
    /// The ids of recordings.
    #[schema(min_items = 1)]
    recordings: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Suite {
    name: String,
    recordings: Vec<String>,
}

fn suite(NamedList { name, items }: NamedList) -> Suite {
    Suite { name, recordings: items }
}

/// Name a list of recordings
#[utoipa::path(
    security(("bearer" = ["edit"])),
    request_body = SuiteRequest,
    responses((status = 200, description = "The suite", body = Suite))
)]
#[put("/suites/{name}")]
pub async fn set_suite(caller: Caller, name: Path<String>, body: Body<SuiteRequest>) -> Result<Json<Suite>> {
    let (tenant, SuiteRequest { recordings }) = (caller.tenant(Scope::Edit)?, body.read().await?);
    on(tenant, move |tenant| tenant.set_list(ListKind::Suite, &name, recordings)).await.map(suite).map(Json)
}

/// List suites, by name
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of suites", body = Page<Suite>))
)]
#[get("/suites")]
pub async fn list_suites(caller: Caller, page: Query<PageRequest>) -> Result<Json<Page<Suite>>> {
    Ok(Json(caller.with(Scope::Read, move |tenant| tenant.lists(ListKind::Suite, &page)).await?.map(suite)))
}

/// Delete a suite, but not its recordings
#[utoipa::path(security(("bearer" = ["edit"])), responses((status = 204, description = "It is deleted")))]
#[delete("/suites/{name}")]
pub async fn delete_suite(caller: Caller, name: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Edit, move |tenant| tenant.delete_list(ListKind::Suite, &name)).await.map(no_content)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MatrixRequest {
    /// Names of devices, with any options after commas.
    #[schema(min_items = 1)]
    devices: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Matrix {
    name: String,
    devices: Vec<String>,
}

fn matrix(NamedList { name, items }: NamedList) -> Matrix {
    Matrix { name, devices: items }
}

/// Name a list of devices
#[utoipa::path(
    security(("bearer" = ["edit"])),
    request_body = MatrixRequest,
    responses((status = 200, description = "The matrix", body = Matrix))
)]
#[put("/matrices/{name}")]
pub async fn set_matrix(caller: Caller, name: Path<String>, body: Body<MatrixRequest>) -> Result<Json<Matrix>> {
    let tenant = caller.tenant(Scope::Edit)?;
    let named = body.read().await?.devices;
    crate::request::blocking(move || {
        let devices = named.iter().map(|device| checked_device(&tenant, device)).collect::<Result<_>>()?;
        Ok(Json(matrix(tenant.set_list(ListKind::Matrix, &name, devices)?)))
    })
    .await
}

/// List matrices, by name
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of matrices", body = Page<Matrix>))
)]
#[get("/matrices")]
pub async fn list_matrices(caller: Caller, page: Query<PageRequest>) -> Result<Json<Page<Matrix>>> {
    Ok(Json(caller.with(Scope::Read, move |tenant| tenant.lists(ListKind::Matrix, &page)).await?.map(matrix)))
}

/// Delete a matrix
#[utoipa::path(security(("bearer" = ["edit"])), responses((status = 204, description = "It is deleted")))]
#[delete("/matrices/{name}")]
pub async fn delete_matrix(caller: Caller, name: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Edit, move |tenant| tenant.delete_list(ListKind::Matrix, &name)).await.map(no_content)
}
