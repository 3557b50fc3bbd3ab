//! Makes a repeated request harmless: it gets what the first one made.

use std::str::FromStr;

use diesel::prelude::*;

use crate::db::Conn;
use crate::schema::idempotency_keys as keys;
use crate::time::days;
use crate::{Error, Result, Tenant, Time};

/// A key that makes a request safe to repeat. It is chosen by the client, and remembered for a day.
#[derive(Debug, Clone)]
pub struct IdempotencyKey(String);

impl FromStr for IdempotencyKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(crate::columns::checked_name("Idempotency-Key", text)?.to_owned()))
    }
}

impl Tenant {
    /// Runs `make` unless `key` has been used. `request` must differ whenever what is asked for does.
    pub(crate) fn once<Id: FromStr<Err = Error> + ToString>(
        &self,
        conn: &mut Conn,
        key: Option<&IdempotencyKey>,
        request: &serde_json::Value,
        make: impl FnOnce(&mut Conn) -> Result<Id>,
    ) -> Result<Id> {
        let Some(IdempotencyKey(name)) = key else { return make(conn) };
        // Keyed, because a request may hold secrets that are easy to guess.
        let request_hash = hex::encode(self.store.0.vault.derive(&format!("request {request}")));
        let earlier = keys::table.find((&self.org, name)).select((keys::request_hash, keys::made_id));
        match earlier.first::<(String, String)>(conn).optional()? {
            Some((hash, id)) if hash == request_hash => id.parse(),
            Some(_) => Err(Error::Invalid {
                code: "idempotency_key_reused",
                detail: "this Idempotency-Key was used for a different request".to_owned(),
            }),
            None => {
                let id = make(conn)?;
                let row = (
                    keys::org_id.eq(&self.org),
                    keys::name.eq(name),
                    keys::request_hash.eq(request_hash),
                    keys::made_id.eq(id.to_string()),
                    keys::expires_at.eq(Time::now() + days(1)),
                );
                diesel::insert_into(keys::table).values(row).execute(conn)?;
                Ok(id)
            }
        }
    }
}
