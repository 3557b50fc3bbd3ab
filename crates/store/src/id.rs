//! Ids: a prefix that names the kind, then a UUID that sorts by time.

use crate::{Error, Result};

pub(crate) fn fresh(prefix: &str) -> String {
    format!("{prefix}_{}", uuid::Uuid::now_v7().simple())
}

pub(crate) fn is_id(text: &str, prefix: &str) -> bool {
    let digits = text.strip_prefix(prefix).and_then(|rest| rest.strip_prefix('_'));
    digits.is_some_and(|digits| digits.len() == 32 && digits.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f')))
}

macro_rules! ids {
    ($($name:ident $prefix:literal $noun:literal;)*) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, utoipa::ToSchema)]
        #[derive(diesel::expression::AsExpression, diesel::deserialize::FromSqlRow)]
        #[diesel(sql_type = diesel::sql_types::Text)]
        pub struct $name(String);

        impl $name {
            pub(crate) fn fresh() -> Self {
                Self(fresh($prefix))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        /// Text of another form names nothing.
        impl std::str::FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                if is_id(text, $prefix) { Ok(Self(text.to_owned())) } else { Err(Error::NotFound($noun)) }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(&self.0)
            }
        }

        text_column!($name);
    )*};
}

ids! {
    AuditId "aud" "audit entry";
    BaselineId "bas" "baseline";
    BuildId "bld" "build";
    CrashId "crs" "crash";
    DeliveryId "dlv" "delivery";
    MemberId "mem" "member";
    OrgId "org" "organization";
    RecordingId "rec" "recording";
    ReplayId "rpl" "replay";
    RunId "run" "run";
    SearchId "sch" "search";
    SearchPartId "prt" "search";
    SessionId "ses" "session";
    ShareId "shr" "share link";
    TesterLinkId "tst" "tester link";
    TokenId "tok" "token";
    WebhookId "whk" "webhook";
}
