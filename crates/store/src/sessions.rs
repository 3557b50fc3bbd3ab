//! Sign-ins. A session may do what its member or token may do now, and ends with them.

use diesel::prelude::*;

use crate::access::Credential;
use crate::db::Conn;
use crate::schema::sessions;
use crate::time::days;
use crate::tokens::token_id;
use crate::{Access, MemberId, OrgId, Result, SessionId, Store, Tenant, Time, TokenId, vault};

const SESSION_DAYS: u64 = 14;

/// A sign-in, with the secret that continues it.
pub struct Session {
    pub id: SessionId,
    /// A browser's cookie, or a program's refresh token.
    pub secret: String,
    pub expires_at: Time,
}

impl Session {
    fn begin(id: SessionId) -> Result<Self> {
        Ok(Self { id, secret: vault::new_credential("rts_")?, expires_at: Time::now() + days(SESSION_DAYS) })
    }
}

/// Who a session acts as.
#[derive(Clone, Copy)]
pub(crate) enum Holder<'a> {
    Member(&'a MemberId),
    Token(&'a TokenId),
}

impl Store {
    /// Lets a browser act as an API token without keeping the token.
    pub fn sign_in_by_token(&self, secret: &str) -> Result<Option<Session>> {
        let Some(id) = token_id(&mut *self.read()?, secret)? else { return Ok(None) };
        let Some(Access { tenant, .. }) = self.access_of_token(&mut *self.read()?, &id)? else { return Ok(None) };
        tenant.write(|conn| tenant.start_session(conn, Holder::Token(&id))).map(Some)
    }

    pub fn access_by_session_secret(&self, secret: &str) -> Result<Option<Access>> {
        let session = sessions::table.filter(sessions::secret_hash.eq(vault::hash(secret))).select(sessions::id);
        let id: Option<SessionId> = session.first(&mut self.read()?).optional()?;
        id.map_or(Ok(None), |id| self.access_by_session(&id))
    }

    /// Returns what a session gives. An id is no secret: the caller must have checked a signature on it.
    pub fn access_by_session(&self, id: &SessionId) -> Result<Option<Access>> {
        self.access_of_session(&mut *self.read()?, id)
    }

    pub(crate) fn access_of_session(&self, conn: &mut Conn, id: &SessionId) -> Result<Option<Access>> {
        let session: Option<(OrgId, Option<MemberId>, Option<TokenId>)> = sessions::table
            .find(id)
            .filter(sessions::expires_at.gt(Time::now()))
            .select((sessions::org_id, sessions::member_id, sessions::token_id))
            .first(conn)
            .optional()?;
        let access = match session {
            Some((org, Some(member), _)) => {
                let member = self.tenant(org.clone(), "").load_member(conn, &member)?;
                let tenant = Tenant { member: Some(member.email.clone()), ..self.tenant(org, member.email) };
                Some(Access { tenant, scopes: member.role.scopes(), session: None })
            }
            Some((_, _, Some(token))) => self.access_of_token(conn, &token)?,
            _ => None,
        };
        Ok(access.map(|Access { tenant, scopes, .. }| Access {
            tenant: Tenant { credential: Some(Credential::Session(id.clone())), ..tenant },
            scopes,
            session: Some(id.clone()),
        }))
    }

    /// Lengthens a session under a new secret. The old one works only this once.
    pub fn refresh_session(&self, secret: &str) -> Result<Option<Session>> {
        let Some(Access { session: Some(id), .. }) = self.access_by_session_secret(secret)? else { return Ok(None) };
        let next = Session::begin(id)?;
        let rows = diesel::update(sessions::table.filter(sessions::secret_hash.eq(vault::hash(secret))))
            .set((sessions::secret_hash.eq(vault::hash(&next.secret)), sessions::expires_at.eq(next.expires_at)))
            .execute(&mut self.read()?)?;
        Ok((rows == 1).then_some(next))
    }
}

impl Tenant {
    pub(crate) fn start_session(&self, conn: &mut Conn, holder: Holder<'_>) -> Result<Session> {
        let session = Session::begin(SessionId::fresh())?;
        let (member, token) = match holder {
            Holder::Member(id) => (Some(id), None),
            Holder::Token(id) => (None, Some(id)),
        };
        let row = (
            sessions::id.eq(&session.id),
            sessions::org_id.eq(&self.org),
            sessions::member_id.eq(member),
            sessions::token_id.eq(token),
            sessions::secret_hash.eq(vault::hash(&session.secret)),
            sessions::expires_at.eq(session.expires_at),
        );
        diesel::insert_into(sessions::table).values(row).execute(conn)?;
        self.audit(conn, "session.start", session.id.as_str())?;
        Ok(session)
    }

    pub fn end_session(&self, id: &SessionId) -> Result<()> {
        self.write(|conn| {
            diesel::delete(sessions::table.find(id).filter(sessions::org_id.eq(&self.org))).execute(conn)?;
            self.audit(conn, "session.end", id.as_str())
        })
    }
}
