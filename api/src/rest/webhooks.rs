//! The routes for webhooks and their deliveries.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpResponse, delete, get, post};
use retake_store::{Delivery, Page, PageRequest, Scope, Webhook};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{created, no_content};
use crate::auth::{Caller, on};
use crate::problem::Result;
use crate::request::Body;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WebhookRequest {
    url: String,
}

#[derive(Serialize, ToSchema)]
struct CreatedWebhook {
    #[serde(flatten)]
    webhook: Webhook,
    /// What deliveries are signed with. It is given only this once.
    secret: String,
}

/// Add an address to be told when a run ends
#[utoipa::path(
    security(("bearer" = ["admin"])),
    request_body = WebhookRequest,
    responses((status = 201, description = "The webhook", body = CreatedWebhook))
)]
#[post("/webhooks")]
pub async fn create_webhook(caller: Caller, body: Body<WebhookRequest>) -> Result<HttpResponse> {
    let (tenant, WebhookRequest { url }) = (caller.tenant(Scope::Admin)?, body.read().await?);
    let (webhook, secret) = on(tenant, move |tenant| tenant.create_webhook(&url)).await?;
    Ok(created(CreatedWebhook { webhook, secret }))
}

/// List webhooks, newest first
#[utoipa::path(
    security(("bearer" = ["admin"])),
    params(PageRequest),
    responses((status = 200, description = "A page of webhooks", body = Page<Webhook>))
)]
#[get("/webhooks")]
pub async fn list_webhooks(caller: Caller, page: Query<PageRequest>) -> Result<Json<Page<Webhook>>> {
    caller.with(Scope::Admin, move |tenant| tenant.webhooks(&page)).await.map(Json)
}

/// List the deliveries to a webhook, newest first
#[utoipa::path(
    security(("bearer" = ["admin"])),
    params(PageRequest),
    responses((status = 200, description = "A page of deliveries", body = Page<Delivery>))
)]
#[get("/webhooks/{id}/deliveries")]
pub async fn list_deliveries(
    caller: Caller,
    id: Path<String>,
    page: Query<PageRequest>,
) -> Result<Json<Page<Delivery>>> {
    caller.with(Scope::Admin, move |tenant| tenant.deliveries(&id.parse()?, &page)).await.map(Json)
}

/// Delete a webhook
#[utoipa::path(security(("bearer" = ["admin"])), responses((status = 204, description = "It is deleted")))]
#[delete("/webhooks/{id}")]
pub async fn delete_webhook(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Admin, move |tenant| tenant.delete_webhook(&id.parse()?)).await.map(no_content)
}
