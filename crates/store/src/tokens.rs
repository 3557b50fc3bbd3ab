//! API tokens. Only their hashes are kept.

use diesel::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::Credential;
use crate::columns::checked_name;
use crate::db::Conn;
use crate::error::touched;
use crate::schema::tokens;
use crate::{Access, Error, OrgId, Page, PageRequest, Result, Scopes, Store, Tenant, Time, TokenId, vault};

#[derive(Debug, Serialize, ToSchema, Queryable, Selectable)]
#[diesel(table_name = tokens)]
pub struct Token {
    pub id: TokenId,
    pub name: String,
    #[diesel(deserialize_as = String)]
    pub scopes: Scopes,
    /// The member who made it, in person or through another token. It may do no more than they may, and ends when they
    /// are removed. Null for a token that goes back to the server's operator.
    pub made_by: Option<String>,
    pub created_at: Time,
    pub expires_at: Option<Time>,
}

/// What a new API token may do, and until when.
pub struct NewToken<'a> {
    pub name: &'a str,
    pub scopes: Scopes,
    pub expires_at: Option<Time>,
}

impl Token {
    /// What the secret of every API token starts with.
    pub const PREFIX: &str = "rtk_";
}

impl Store {
    /// Returns what an API token gives, or `None` for a token that is unknown, revoked or expired.
    pub fn access_by_token(&self, secret: &str) -> Result<Option<Access>> {
        let conn = &mut *self.read()?;
        token_id(conn, secret)?.map_or(Ok(None), |id| self.access_of_token(conn, &id))
    }

    pub(crate) fn access_of_token(&self, conn: &mut Conn, id: &TokenId) -> Result<Option<Access>> {
        let row = tokens::table.find(id).select((tokens::org_id, Token::as_select()));
        let row: Option<(OrgId, Token)> = row.first(conn).optional()?;
        let live = row.filter(|(_, token)| token.expires_at.is_none_or(|end| Time::now() < end));
        Ok(live.map(|(org, token)| Access {
            tenant: Tenant {
                member: token.made_by,
                credential: Some(Credential::Token(id.clone())),
                ..self.tenant(org, id.as_str())
            },
            scopes: token.scopes,
            session: None,
        }))
    }
}

pub(crate) fn token_id(conn: &mut Conn, secret: &str) -> Result<Option<TokenId>> {
    Ok(tokens::table.filter(tokens::secret_hash.eq(vault::hash(secret))).select(tokens::id).first(conn).optional()?)
}

impl Tenant {
    /// Makes an API token, and returns it with its secret, which cannot be had again.
    pub fn create_token(&self, new: &NewToken<'_>) -> Result<(Token, String)> {
        if new.scopes.0.is_empty() {
            return Err(Error::invalid("a token needs at least one scope"));
        }
        let (id, secret) = (TokenId::fresh(), vault::new_credential(Token::PREFIX)?);
        let row = (
            tokens::id.eq(&id),
            tokens::org_id.eq(&self.org),
            tokens::name.eq(checked_name("name", new.name)?),
            tokens::secret_hash.eq(vault::hash(&secret)),
            tokens::scopes.eq(new.scopes.column()),
            tokens::made_by.eq(&self.member),
            tokens::created_at.eq(Time::now()),
            tokens::expires_at.eq(new.expires_at),
        );
        let token = self.write(|conn| {
            diesel::insert_into(tokens::table).values(row).execute(conn)?;
            self.audit(conn, "token.create", id.as_str())?;
            Ok(tokens::table.find(&id).select(Token::as_select()).first(conn)?)
        })?;
        Ok((token, secret))
    }

    pub fn tokens(&self, page: &PageRequest) -> Result<Page<Token>> {
        newest_first!(self, page, tokens::table.into_boxed(), tokens, Token, TokenId)
    }

    /// Revokes a token. Browsers that signed in with it are signed out too.
    pub fn revoke_token(&self, id: &TokenId) -> Result<()> {
        self.write(|conn| {
            let token = tokens::table.find(id).filter(tokens::org_id.eq(&self.org));
            touched(diesel::delete(token).execute(conn)?, "token")?;
            self.audit(conn, "token.revoke", id.as_str())
        })
    }
}
