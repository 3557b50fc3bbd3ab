//! Addresses that are told when a run ends, and how each telling went.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use diesel::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;

use crate::columns::as_name;
use crate::db::Conn;
use crate::error::{Found, touched};
use crate::schema::{deliveries, runs, webhooks};
use crate::{DeliveryId, Error, Job, Page, PageRequest, Queue, Result, RunId, Tenant, Time, WebhookId, vault};

const SECRET: &str = "webhook secret";
const MAX_WEBHOOKS: i64 = 20;
const MAX_URL_BYTES: usize = 2000;

#[derive(Debug, Clone, Serialize, ToSchema, Queryable, Selectable, Insertable)]
#[diesel(table_name = webhooks)]
pub struct Webhook {
    pub id: WebhookId,
    pub url: String,
    pub created_at: Time,
}

text_enum! {
    DeliveryState {
        Pending = "pending",
        Delivered = "delivered",
        Failed = "failed",
    }
}

#[derive(Debug, Serialize, ToSchema, Queryable, Selectable)]
#[diesel(table_name = deliveries)]
pub struct Delivery {
    pub id: DeliveryId,
    #[diesel(column_name = run_id)]
    pub run: RunId,
    pub state: DeliveryState,
    pub attempts: i32,
    pub last_error: Option<String>,
    pub created_at: Time,
}

/// All that a worker needs to call a webhook.
pub struct PendingDelivery {
    pub url: String,
    /// The key to sign the message with.
    pub key: Vec<u8>,
    pub run: RunId,
    /// The server's address, for links.
    pub origin: String,
}

impl Tenant {
    /// Makes a webhook, and returns it with the secret that its deliveries are signed with, which cannot be had again.
    pub fn create_webhook(&self, url: &str) -> Result<(Webhook, String)> {
        let parsed = reqwest::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = parsed.map(String::from).filter(|url| url.len() <= MAX_URL_BYTES);
        let url = url.ok_or_else(|| Error::invalid("url must be an http or https address of up to 2000 bytes"))?;
        let webhook = Webhook { id: WebhookId::fresh(), url, created_at: Time::now() };
        let key = STANDARD.encode(vault::random::<32>()?);
        let secret = webhooks::sealed_secret.eq(self.seal(SECRET, &key)?);
        let row = (&webhook, webhooks::org_id.eq(&self.org), webhooks::made_by.eq(&self.member), secret);
        self.write(|conn| {
            if webhooks::table.filter(webhooks::org_id.eq(&self.org)).count().get_result::<i64>(conn)? >= MAX_WEBHOOKS {
                let detail = format!("an organization may have {MAX_WEBHOOKS} webhooks");
                return Err(Error::Conflict { code: "too_many_webhooks", detail });
            }
            diesel::insert_into(webhooks::table).values(row).execute(conn)?;
            self.audit(conn, "webhook.create", webhook.id.as_str())
        })?;
        Ok((webhook, format!("whsec_{key}")))
    }

    pub fn webhooks(&self, page: &PageRequest) -> Result<Page<Webhook>> {
        newest_first!(self, page, webhooks::table.into_boxed(), webhooks, Webhook, WebhookId)
    }

    pub fn delete_webhook(&self, id: &WebhookId) -> Result<()> {
        self.write(|conn| {
            let webhook = webhooks::table.find(id).filter(webhooks::org_id.eq(&self.org));
            touched(diesel::delete(webhook).execute(conn)?, "webhook")?;
            self.audit(conn, "webhook.delete", id.as_str())
        })
    }

    pub fn deliveries(&self, webhook: &WebhookId, page: &PageRequest) -> Result<Page<Delivery>> {
        let own = webhooks::table.find(webhook).filter(webhooks::org_id.eq(&self.org));
        own.select(webhooks::id).first::<String>(&mut self.read()?).found("webhook")?;
        let query = deliveries::table.filter(deliveries::webhook_id.eq(webhook)).into_boxed();
        newest_first!(self, page, query, deliveries, Delivery, DeliveryId)
    }

    /// Queues a delivery to each webhook, in the transaction that ends the run.
    pub(crate) fn announce(&self, conn: &mut Conn, run: &RunId) -> Result<()> {
        let own = webhooks::table.filter(webhooks::org_id.eq(&self.org)).select(webhooks::id);
        for webhook in own.load::<WebhookId>(conn)? {
            let id = DeliveryId::fresh();
            let row = (
                deliveries::id.eq(&id),
                deliveries::org_id.eq(&self.org),
                deliveries::webhook_id.eq(webhook),
                deliveries::run_id.eq(run),
                deliveries::state.eq(DeliveryState::Pending),
                deliveries::created_at.eq(Time::now()),
            );
            diesel::insert_into(deliveries::table).values(row).execute(conn)?;
            self.enqueue(conn, Queue::Webhook, id.as_str(), None)?;
        }
        Ok(())
    }
}

impl Job {
    /// Loads this job's delivery. Returns `None` when its webhook or its run has been deleted since.
    pub fn pending_delivery(&self) -> Result<Option<PendingDelivery>> {
        let found: Option<(String, String, RunId, String)> = deliveries::table
            .inner_join(webhooks::table.on(webhooks::id.eq(deliveries::webhook_id)))
            .inner_join(runs::table.on(runs::id.eq(deliveries::run_id)))
            .filter(deliveries::id.eq(&self.subject))
            .select((webhooks::url, webhooks::sealed_secret, runs::id, runs::origin))
            .first(&mut self.tenant.read()?)
            .optional()?;
        let Some((url, sealed, run, origin)) = found else { return Ok(None) };
        let key = STANDARD.decode(self.tenant.unseal(SECRET, &sealed)?);
        Ok(Some(PendingDelivery { url, key: key.map_err(|error| Error::Damaged(error.to_string()))?, run, origin }))
    }

    /// Notes how an attempt went. One that failed is tried again after `retry_in`, if that is given.
    pub fn finish_delivery(&self, error: Option<&str>, retry_in: Option<Duration>) -> Result<()> {
        self.tenant.write(|conn| {
            let state = match (error, retry_in) {
                (Some(_), Some(delay)) => self.requeue(conn, delay, self.attempt).map(|()| DeliveryState::Pending),
                (Some(_), None) => self.complete(conn).map(|()| DeliveryState::Failed),
                (None, _) => self.complete(conn).map(|()| DeliveryState::Delivered),
            }?;
            let noted = (
                deliveries::state.eq(state),
                deliveries::attempts.eq(self.attempt.cast_signed()),
                deliveries::last_error.eq(error.map(as_name)),
            );
            diesel::update(deliveries::table.find(&self.subject)).set(noted).execute(conn)?;
            Ok(())
        })
    }
}
