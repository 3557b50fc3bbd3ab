//! What a credential may do.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Result, SessionId, Tenant};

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
    /// Absent for an API token used directly.
    pub session: Option<SessionId>,
}
