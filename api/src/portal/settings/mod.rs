//! The organization's own pages: usage, policy, keys and the audit log.

mod access;
mod webhooks;

use actix_web::web::{Payload, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_apk::{KeystoreAccess, SigningKey};
use retake_report::page;
use retake_store::{AuditEntry, Organization, Page, PageRequest, Policy, Scope, Secret};

use super::visit::{Listing, SubmittedForm, Visit, text_of};
use super::{PageResult, visitor, words};
use crate::problem::Problem;
use crate::upload::Form;

pub fn routes(config: &mut ServiceConfig) {
    config.service(usage).service(set_policy).service(keys).service(replace_key).service(change_secret).service(audit);
    config.configure(access::routes).configure(webhooks::routes);
}

/// Something that has just been made, and cannot be shown again.
#[derive(Template)]
#[template(path = "portal/settings/once.html")]
struct OneTimeSecretPage<'a> {
    visit: &'a Visit,
    title: &'a str,
    advice: &'a str,
    value: &'a str,
    back: &'a str,
}

#[derive(Template)]
#[template(path = "portal/settings/usage.html")]
struct UsagePage<'a> {
    visit: &'a Visit,
    organization: Organization,
}

#[get("/settings")]
async fn usage(request: HttpRequest) -> PageResult {
    Visit::page(&request, Scope::Read, |visit| {
        text_of(&UsagePage { visit, organization: visit.tenant.organization()? })
    })
    .await
}

#[post("/settings")]
async fn set_policy(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Admin, move |visit| {
        visit
            .tenant
            .set_policy(Policy { retention_days: sent.parsed("days")?, allow_shares: sent.has("allow_shares") })?;
        Ok("/settings".to_owned())
    })
    .await
}

#[derive(Template)]
#[template(path = "portal/settings/keys.html")]
struct KeyPage<'a> {
    visit: &'a Visit,
    fingerprint: String,
    secrets: Vec<Secret>,
}

#[get("/settings/keys")]
async fn keys(request: HttpRequest) -> PageResult {
    Visit::page(&request, Scope::Read, |visit| {
        let key = SigningKey::from_pem(visit.tenant.signing_key()?.as_bytes()).map_err(Problem::internal)?;
        let secrets = visit.tenant.secrets(&PageRequest::first(1000))?.items;
        text_of(&KeyPage { visit, fingerprint: key.fingerprint(), secrets })
    })
    .await
}

#[post("/settings/keys")]
async fn replace_key(request: HttpRequest, payload: Payload) -> PageResult {
    visitor(&request).await?.tenant(Scope::Admin)?;
    let form = Form { what: "a key", limit: 1 << 20, too_large: "key_too_large", text_fields: &["password", "alias"] };
    let upload = form.receive(&request, payload).await?;
    Visit::act(&request, Scope::Admin, move |visit| {
        let (password, alias) = (upload.text("password").unwrap_or_default(), upload.text("alias"));
        let access = KeystoreAccess { password: &password, alias: alias.as_deref(), key_password: None };
        visit.tenant.set_signing_key(&SigningKey::import(&upload.read()?, access)?.to_pem())?;
        Ok("/settings/keys".to_owned())
    })
    .await
}

#[post("/settings/secrets")]
async fn change_secret(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Edit, move |visit| {
        match sent.get("delete") {
            Some(name) => visit.tenant.delete_secret(&name)?,
            None => drop(visit.tenant.set_secret(&sent.text("name"), &sent.text("value"))?),
        }
        Ok("/settings/keys".to_owned())
    })
    .await
}

#[derive(Template)]
#[template(path = "portal/settings/audit.html")]
struct AuditPage<'a> {
    visit: &'a Visit,
    entries: Page<AuditEntry>,
}

#[get("/settings/audit")]
async fn audit(request: HttpRequest, listing: Query<Listing>) -> PageResult {
    Visit::page(&request, Scope::Admin, move |visit| {
        text_of(&AuditPage { visit, entries: visit.tenant.audit_log(None, &listing.page())? })
    })
    .await
}
