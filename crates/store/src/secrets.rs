//! Values for the password fields of recordings. Only a replay ever reads one.

use diesel::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;

use crate::columns::checked_name;
use crate::db::Conn;
use crate::error::touched;
use crate::schema::secrets;
use crate::{Error, Page, PageRequest, Result, RunOptions, Tenant, Time};

const MAX_VALUE_BYTES: usize = 4096;

#[derive(Debug, Serialize, ToSchema, Queryable, Selectable)]
#[diesel(table_name = secrets)]
pub struct Secret {
    pub name: String,
    pub updated_at: Time,
}

fn purpose(name: &str) -> String {
    format!("secret {name}")
}

impl Tenant {
    pub fn set_secret(&self, name: &str, value: &str) -> Result<Secret> {
        let secret = Secret { name: checked_name("name", name)?.to_owned(), updated_at: Time::now() };
        if value.len() > MAX_VALUE_BYTES {
            return Err(Error::invalid(format!("a secret may have {MAX_VALUE_BYTES} bytes")));
        }
        let row = (
            secrets::org_id.eq(&self.org),
            secrets::name.eq(&secret.name),
            secrets::sealed_value.eq(self.seal(&purpose(&secret.name), value)?),
            secrets::updated_at.eq(secret.updated_at),
        );
        self.write(|conn| {
            diesel::delete(secrets::table.find((&self.org, &secret.name))).execute(conn)?;
            diesel::insert_into(secrets::table).values(row).execute(conn)?;
            self.audit(conn, "secret.set", &secret.name)
        })?;
        Ok(secret)
    }

    /// The name under which a password that an uploaded flow spelt out is stored. It tells nothing of the value, and
    /// no other value has it.
    pub fn name_of_flow_password(&self, value: &str) -> String {
        let hash = self.store.0.vault.derive(&format!("flow password {} {value}", self.org));
        format!("flow_password_{}", hex::encode(&hash[..8]))
    }

    /// Returns a page of the secrets, ordered by name.
    pub fn secrets(&self, page: &PageRequest) -> Result<Page<Secret>> {
        let rows = secrets::table
            .filter(secrets::org_id.eq(&self.org))
            .filter(secrets::name.gt(page.after::<String>()?.unwrap_or_default()))
            .order(secrets::name)
            .limit(page.rows()?)
            .select(Secret::as_select());
        page.page(rows.load(&mut self.read()?)?, |secret: &Secret| secret.name.clone())
    }

    pub fn delete_secret(&self, name: &str) -> Result<()> {
        self.write(|conn| {
            touched(diesel::delete(secrets::table.find((&self.org, name))).execute(conn)?, "secret")?;
            self.audit(conn, "secret.delete", name)
        })
    }

    /// Adds the stored secrets to the options. One that they have already keeps its value.
    pub(crate) fn with_stored_secrets(&self, conn: &mut Conn, mut options: RunOptions) -> Result<RunOptions> {
        let own = secrets::table.filter(secrets::org_id.eq(&self.org)).select((secrets::name, secrets::sealed_value));
        for (name, sealed) in own.load::<(String, String)>(conn)? {
            let value = self.unseal(&purpose(&name), &sealed)?;
            options.secrets.entry(name).or_insert(value);
        }
        Ok(options)
    }
}
