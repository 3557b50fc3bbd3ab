//! Webhooks, each with its latest deliveries.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::page;
use retake_store::{Delivery, PageRequest, Scope, Webhook};

use super::OneTimeSecretPage;
use crate::portal::visit::{SubmittedForm, Visit, text_of};
use crate::portal::{PageResult, words};
use crate::problem::Result;

const PATH: &str = "/settings/webhooks";
const DELIVERIES_SHOWN: u32 = 5;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(create).service(delete);
}

#[derive(Template)]
#[template(path = "portal/settings/webhooks.html")]
struct WebhookPage<'a> {
    visit: &'a Visit,
    webhooks: Vec<(Vec<Delivery>, Webhook)>,
}

#[get("/settings/webhooks")]
async fn list(request: HttpRequest) -> PageResult {
    Visit::page(&request, Scope::Admin, |visit| {
        let latest =
            |it: Webhook| Ok((visit.tenant.deliveries(&it.id, &PageRequest::first(DELIVERIES_SHOWN))?.items, it));
        let webhooks =
            visit.tenant.webhooks(&PageRequest::default())?.items.into_iter().map(latest).collect::<Result<_>>()?;
        text_of(&WebhookPage { visit, webhooks })
    })
    .await
}

#[post("/settings/webhooks")]
async fn create(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::page(&request, Scope::Admin, move |visit| {
        let (_, secret) = visit.tenant.create_webhook(&sent.text("url"))?;
        let advice = "Each delivery is signed with this secret, so that you can tell it is ours.";
        text_of(&OneTimeSecretPage { visit, title: "New webhook", advice, value: &secret, back: PATH })
    })
    .await
}

#[post("/settings/webhooks/{id}/delete")]
async fn delete(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::act(&request, Scope::Admin, move |visit| {
        Ok(visit.tenant.delete_webhook(&id.parse()?).map(|()| PATH.to_owned())?)
    })
    .await
}
