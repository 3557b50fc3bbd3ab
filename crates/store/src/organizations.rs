//! Organizations, which are the tenants.

use diesel::prelude::*;
use diesel::result::{DatabaseErrorKind, Error as DieselError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::columns::checked_name;
use crate::db::Conn;
use crate::error::Found;
use crate::schema::{blobs, files, garbage, organizations, runs, searches};
use crate::{Error, OrgId, Result, Store, Tenant, Time};

const SIGNING_KEY: &str = "signing key";
/// How long a new organization keeps frames and logs, which is limited since they hold what apps showed of people.
const DEFAULT_RETENTION_DAYS: i32 = 90;
const MAX_RETENTION_DAYS: i32 = 36_500;
/// The actor for what is done from the server's own command line.
const OPERATOR: &str = "operator";

#[derive(Debug, Serialize, ToSchema, Queryable, Selectable)]
#[diesel(table_name = organizations)]
pub struct Organization {
    pub id: OrgId,
    pub name: String,
    /// The size of its uploads and artifacts, each content counted once.
    pub stored_bytes: i64,
    #[diesel(embed)]
    pub quotas: Quotas,
    #[diesel(embed)]
    pub policy: Policy,
    pub created_at: Time,
}

/// What the server's operator allows an organization. Null is no limit.
#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema, Queryable, Selectable, AsChangeset)]
#[diesel(table_name = organizations, treat_none_as_null = true)]
pub struct Quotas {
    pub max_stored_bytes: Option<i64>,
    /// How many of its replays may run at once.
    pub max_devices: Option<i32>,
}

/// What an organization's owners decide.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema, Queryable, Selectable, AsChangeset)]
#[diesel(table_name = organizations, treat_none_as_null = true)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    /// Runs and searches are deleted this long after they end, and builds this old once none uses them. What a live
    /// link or a baseline needs is kept. Null keeps everything. A new organization has 90.
    #[schema(minimum = 1, maximum = 36500)]
    pub retention_days: Option<i32>,
    /// When false, no share link or tester link can be made or opened.
    pub allow_shares: bool,
}

impl Store {
    /// Makes an organization. `signing_key` is the PEM text of the key that its rewritten apps will be signed with.
    pub fn create_organization(&self, name: &str, signing_key: &str, quotas: Quotas) -> Result<Tenant> {
        let name = checked_name("an organization's name", name)?;
        let tenant = self.tenant(OrgId::fresh(), OPERATOR);
        let row = (
            organizations::id.eq(&tenant.org),
            organizations::name.eq(name),
            organizations::sealed_signing_key.eq(tenant.seal(SIGNING_KEY, signing_key)?),
            organizations::max_stored_bytes.eq(quotas.max_stored_bytes),
            organizations::max_devices.eq(quotas.max_devices),
            organizations::retention_days.eq(DEFAULT_RETENTION_DAYS),
            organizations::created_at.eq(Time::now()),
        );
        self.0.db.write(|conn| match diesel::insert_into(organizations::table).values(row).execute(conn) {
            Err(DieselError::DatabaseError(DatabaseErrorKind::UniqueViolation, _)) => {
                let detail = format!("an organization named {name:?} exists already");
                Err(Error::Conflict { code: "name_taken", detail })
            }
            Err(error) => Err(error.into()),
            Ok(_) => tenant.audit(conn, "organization.create", name),
        })?;
        Ok(tenant)
    }

    /// Finds an organization for the server's operator, who needs no credential.
    pub fn tenant_named(&self, name: &str) -> Result<Tenant> {
        let named = organizations::table.filter(organizations::name.eq(name)).select(organizations::id);
        Ok(self.tenant(named.first(&mut self.read()?).found("organization")?, OPERATOR))
    }

    pub fn has_organizations(&self) -> Result<bool> {
        Ok(organizations::table.select(organizations::id).first::<OrgId>(&mut self.read()?).optional()?.is_some())
    }
}

impl Tenant {
    pub fn organization(&self) -> Result<Organization> {
        self.load_organization(&mut *self.read()?)
    }

    pub(crate) fn load_organization(&self, conn: &mut Conn) -> Result<Organization> {
        organizations::table.find(&self.org).select(Organization::as_select()).first(conn).found("organization")
    }

    pub fn set_policy(&self, policy: Policy) -> Result<()> {
        if policy.retention_days.is_some_and(|days| !(1..=MAX_RETENTION_DAYS).contains(&days)) {
            return Err(Error::invalid(format!("retention_days must be from 1 to {MAX_RETENTION_DAYS}, or null")));
        }
        self.write(|conn| {
            diesel::update(organizations::table.find(&self.org)).set(policy).execute(conn)?;
            self.audit(conn, "policy.update", &serde_json::to_string(&policy)?)
        })
    }

    /// Fails if the policy forbids links that open with no login, of whatever kind.
    pub(crate) fn check_links_are_allowed(&self, conn: &mut Conn) -> Result<()> {
        if self.load_organization(conn)?.policy.allow_shares {
            return Ok(());
        }
        let detail = "this organization does not allow share links or tester links".to_owned();
        Err(Error::Forbidden { code: "shares_forbidden", detail })
    }

    pub fn set_quotas(&self, quotas: Quotas) -> Result<()> {
        self.write(|conn| {
            diesel::update(organizations::table.find(&self.org)).set(quotas).execute(conn)?;
            self.audit(conn, "quotas.update", &serde_json::to_string(&quotas)?)
        })
    }

    /// Returns the key that the organization's rewritten apps are signed with, as PEM text.
    pub fn signing_key(&self) -> Result<String> {
        let sealed = organizations::table.find(&self.org).select(organizations::sealed_signing_key);
        self.unseal(SIGNING_KEY, &sealed.first::<String>(&mut self.read()?).found("organization")?)
    }

    pub fn set_signing_key(&self, pem: &str) -> Result<()> {
        let sealed = organizations::sealed_signing_key.eq(self.seal(SIGNING_KEY, pem)?);
        self.write(|conn| {
            diesel::update(organizations::table.find(&self.org)).set(sealed).execute(conn)?;
            self.audit(conn, "signing_key.replace", self.org.as_str())
        })
    }

    /// Deletes all that it has. The next sweep frees its objects.
    pub fn delete_organization(&self) -> Result<()> {
        self.write(|conn| {
            let keys = blobs::table.filter(blobs::org_id.eq(&self.org)).select(blobs::object_key);
            for key in keys.load::<String>(conn)? {
                diesel::insert_into(garbage::table).values(garbage::object_key.eq(key)).execute(conn)?;
            }
            // These refer to rows that the cascade would otherwise reach first.
            diesel::delete(searches::table.filter(searches::org_id.eq(&self.org))).execute(conn)?;
            diesel::delete(runs::table.filter(runs::org_id.eq(&self.org))).execute(conn)?;
            diesel::delete(files::table.filter(files::org_id.eq(&self.org))).execute(conn)?;
            diesel::delete(organizations::table.find(&self.org)).execute(conn)?;
            Ok(())
        })
    }
}
