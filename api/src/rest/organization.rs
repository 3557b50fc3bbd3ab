//! The routes for the organization itself: its policy, its signing key and its audit log.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpResponse, delete, get, put};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use retake_apk::{KeystoreAccess, SigningKey};
use retake_store::{AuditEntry, Error, Organization, Page, PageRequest, Policy, Scope};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::no_content;
use crate::auth::{Caller, on};
use crate::problem::{Problem, Result};
use crate::request::{Body, blocking};

/// Get the caller's organization, with its usage, quotas and policy
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "The organization", body = Organization))
)]
#[get("/organization")]
pub async fn get_organization(caller: Caller) -> Result<Json<Organization>> {
    caller.with(Scope::Read, |tenant| tenant.organization()).await.map(Json)
}

/// Set how long runs are kept, and whether they may be shared
#[utoipa::path(
    security(("bearer" = ["admin"])),
    request_body = Policy,
    responses((status = 200, description = "The organization", body = Organization))
)]
#[put("/organization/policy")]
pub async fn set_policy(caller: Caller, body: Body<Policy>) -> Result<Json<Organization>> {
    let (tenant, policy) = (caller.tenant(Scope::Admin)?, body.read().await?);
    on(tenant, move |tenant| tenant.set_policy(policy).and_then(|()| tenant.organization())).await.map(Json)
}

#[derive(Serialize, ToSchema)]
struct Certificate {
    /// The SHA-256 of the certificate that rewritten apps are signed with.
    fingerprint: String,
}

/// Get the fingerprint of the signing key
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "Its certificate", body = Certificate))
)]
#[get("/organization/signing-key")]
pub async fn get_signing_key(caller: Caller) -> Result<Json<Certificate>> {
    let pem = caller.with(Scope::Read, |tenant| tenant.signing_key()).await?;
    let key = SigningKey::from_pem(pem.as_bytes()).map_err(Problem::internal)?;
    Ok(Json(Certificate { fingerprint: key.fingerprint() }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SigningKeyRequest {
    /// A private key and its certificate. Give either this or `keystore`.
    pem: Option<String>,
    /// A PKCS#12 or JKS file, in Base64.
    keystore: Option<String>,
    /// The keystore's. It is not stored.
    password: Option<String>,
    /// Needed when the keystore has several keys.
    alias: Option<String>,
    /// For a JKS key whose password is not the store's.
    key_password: Option<String>,
}

impl SigningKeyRequest {
    fn key(&self) -> Result<SigningKey> {
        let bytes = match (&self.pem, &self.keystore) {
            (Some(pem), None) => pem.clone().into_bytes(),
            (None, Some(keystore)) => STANDARD
                .decode(keystore.split_whitespace().collect::<String>())
                .map_err(|_| Problem::refused("invalid_key", "the keystore is not in Base64"))?,
            _ => return Err(Problem::refused("invalid_request", "give either pem or keystore")),
        };
        let access = KeystoreAccess {
            password: self.password.as_deref().unwrap_or_default(),
            alias: self.alias.as_deref(),
            key_password: self.key_password.as_deref(),
        };
        Ok(SigningKey::import(&bytes, access)?)
    }
}

/// Sign rewritten apps with a key of your own
#[utoipa::path(
    security(("bearer" = ["admin"])),
    request_body = SigningKeyRequest,
    responses((status = 200, description = "Its certificate", body = Certificate))
)]
#[put("/organization/signing-key")]
pub async fn replace_signing_key(caller: Caller, body: Body<SigningKeyRequest>) -> Result<Json<Certificate>> {
    let (tenant, given) = (caller.tenant(Scope::Admin)?, body.read().await?);
    let replaced = blocking(move || {
        let key = given.key()?;
        tenant.set_signing_key(&key.to_pem())?;
        Ok(Certificate { fingerprint: key.fingerprint() })
    });
    replaced.await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AuditFilter {
    /// Such as `token.create`.
    action: Option<String>,
}

/// List who changed what, newest first
#[utoipa::path(
    security(("bearer" = ["admin"])),
    params(AuditFilter, PageRequest),
    responses((status = 200, description = "A page of entries", body = Page<AuditEntry>))
)]
#[get("/organization/audit-log")]
pub async fn list_audit_entries(
    caller: Caller,
    filter: Query<AuditFilter>,
    page: Query<PageRequest>,
) -> Result<Json<Page<AuditEntry>>> {
    caller.with(Scope::Admin, move |tenant| tenant.audit_log(filter.action.as_deref(), &page)).await.map(Json)
}

/// Delete the caller's organization and all that it has
///
/// It must be named by its id, so that a token mixed up with another cannot delete the wrong one.
#[utoipa::path(security(("bearer" = ["admin"])), responses((status = 204, description = "It is deleted")))]
#[delete("/organizations/{id}")]
pub async fn delete_organization(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    let deleted = caller.with(Scope::Admin, move |tenant| {
        if tenant.id().as_str() == *id { tenant.delete_organization() } else { Err(Error::NotFound("organization")) }
    });
    deleted.await.map(no_content)
}
