//! What a credential may do.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db::Conn;
use crate::{Error, Result, SessionId, Tenant, TesterLinkId, TokenId};

text_enum! {
    /// One kind of thing that a credential may do. No scope includes another.
    Scope {
        Read = "read",
        Upload = "upload",
        Run = "run",
        Share = "share",
        Edit = "edit",
        Admin = "admin",
        Host = "host",
    }
}

text_enum! {
    /// A viewer has the scope `read`, a member all but `admin` and `host`, and an owner all.
    Role {
        Viewer = "viewer",
        Member = "member",
        Owner = "owner",
    }
}

impl Role {
    pub fn scopes(self) -> Scopes {
        let has = |scope: &Scope| match self {
            Self::Viewer => *scope == Scope::Read,
            Self::Member => !matches!(scope, Scope::Admin | Scope::Host),
            Self::Owner => true,
        };
        Scopes(Scope::ALL.iter().copied().filter(has).collect())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Scopes(pub Vec<Scope>);

impl Scopes {
    pub fn has(&self, scope: Scope) -> bool {
        self.0.contains(&scope)
    }

    pub(crate) fn column(&self) -> String {
        Scope::ALL.iter().filter(|&&scope| self.has(scope)).map(Scope::as_str).collect::<Vec<_>>().join(" ")
    }
}

impl TryFrom<String> for Scopes {
    type Error = Error;

    fn try_from(column: String) -> Result<Self> {
        column.split_whitespace().map(str::parse).collect::<Result<_>>().map(Self)
    }
}

/// What a valid credential gives.
#[derive(Clone)]
pub struct Access {
    pub tenant: Tenant,
    pub scopes: Scopes,
    /// The session. Absent for an API token used directly.
    pub session: Option<SessionId>,
}

/// What a request has identified itself with.
#[derive(Clone)]
pub(crate) enum Credential {
    Session(SessionId),
    Token(TokenId),
    TesterLink(TesterLinkId),
}

impl Access {
    /// Gives a tenant that works for as long as the credential has `scope`.
    pub fn tenant_with(&self, scope: Scope) -> Result<Tenant> {
        if !self.scopes.has(scope) {
            let detail = format!("this needs the scope `{}`", scope.as_str());
            return Err(Error::Forbidden { code: "missing_scope", detail });
        }
        Ok(Tenant { needed: Some(scope), sees_app_data: self.scopes.has(Scope::Run), ..self.tenant.clone() })
    }
}

impl Tenant {
    /// Fails once its credential has ended or lost its scope. A connection that stays open must keep asking.
    pub fn check_access(&self) -> Result<()> {
        self.check_credential(&mut *self.read()?)
    }

    pub(crate) fn check_credential(&self, conn: &mut Conn) -> Result<()> {
        let suffices = |access: Access| self.needed.is_none_or(|scope| access.scopes.has(scope));
        let holds = match &self.credential {
            None => true,
            Some(Credential::Session(id)) => self.store.access_of_session(conn, id)?.is_some_and(suffices),
            Some(Credential::Token(id)) => self.store.access_of_token(conn, id)?.is_some_and(suffices),
            Some(Credential::TesterLink(id)) => self.is_tester_link_open(conn, id)?,
        };
        let withdrawn = || Error::Forbidden { code: "access_withdrawn", detail: "your access has ended".to_owned() };
        holds.then_some(()).ok_or_else(withdrawn)
    }
}
