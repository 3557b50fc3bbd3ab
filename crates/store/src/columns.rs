//! Our own types as columns, on either database.

use diesel::backend::Backend;
use diesel::deserialize::{FromSql, Queryable};
use diesel::sql_types::{Nullable, Text};
use retake_report::search::{SearchProgress, SearchResult};
use retake_report::{Outcome, ReplayReport};

use crate::{Error, Result};

/// Implements a text column for a type with `as_str` and `FromStr`.
macro_rules! text_column {
    ($name:ty) => {
        impl<DB: diesel::backend::Backend> diesel::serialize::ToSql<diesel::sql_types::Text, DB> for $name
        where
            str: diesel::serialize::ToSql<diesel::sql_types::Text, DB>,
        {
            fn to_sql<'b>(&'b self, out: &mut diesel::serialize::Output<'b, '_, DB>) -> diesel::serialize::Result {
                self.as_str().to_sql(out)
            }
        }

        impl<DB: diesel::backend::Backend> diesel::deserialize::FromSql<diesel::sql_types::Text, DB> for $name
        where
            String: diesel::deserialize::FromSql<diesel::sql_types::Text, DB>,
        {
            fn from_sql(value: DB::RawValue<'_>) -> diesel::deserialize::Result<Self> {
                Ok(String::from_sql(value)?.parse()?)
            }
        }
    };
}

/// Declares an enum with one name for each variant, in the database and in JSON alike.
macro_rules! text_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[derive(diesel::expression::AsExpression, diesel::deserialize::FromSqlRow)]
        #[diesel(sql_type = diesel::sql_types::Text)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(&self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::Error;

            fn from_str(text: &str) -> crate::Result<Self> {
                let found = Self::ALL.iter().find(|value| value.as_str() == text);
                found.copied().ok_or_else(|| crate::Error::Damaged(format!("{text:?} is no {}", stringify!($name))))
            }
        }

        text_column!($name);
    };
}

/// Text on its way to a type of another crate.
pub struct Parsed(Option<String>);

impl<DB: Backend> Queryable<Nullable<Text>, DB> for Parsed
where
    Option<String>: FromSql<Nullable<Text>, DB>,
{
    type Row = Option<String>;

    fn build(text: Option<String>) -> diesel::deserialize::Result<Self> {
        Ok(Self(text))
    }
}

impl<DB: Backend> Queryable<Text, DB> for Parsed
where
    String: FromSql<Text, DB>,
{
    type Row = String;

    fn build(text: String) -> diesel::deserialize::Result<Self> {
        Ok(Self(Some(text)))
    }
}

impl<T: serde::de::DeserializeOwned> TryFrom<Parsed> for Vec<T> {
    type Error = Error;

    fn try_from(Parsed(json): Parsed) -> Result<Self> {
        Ok(serde_json::from_str(&json.unwrap_or_default())?)
    }
}

impl TryFrom<Parsed> for Option<Outcome> {
    type Error = Error;

    fn try_from(Parsed(name): Parsed) -> Result<Self> {
        Ok(name.map(|name| serde_json::from_value(name.into())).transpose()?)
    }
}

impl TryFrom<Parsed> for Option<ReplayReport> {
    type Error = Error;

    fn try_from(Parsed(json): Parsed) -> Result<Self> {
        Ok(json.as_deref().map(serde_json::from_str).transpose()?)
    }
}

impl TryFrom<Parsed> for Option<SearchResult> {
    type Error = Error;

    fn try_from(Parsed(json): Parsed) -> Result<Self> {
        Ok(json.as_deref().map(serde_json::from_str).transpose()?)
    }
}

impl TryFrom<Parsed> for Option<SearchProgress> {
    type Error = Error;

    fn try_from(Parsed(json): Parsed) -> Result<Self> {
        Ok(json.as_deref().map(serde_json::from_str).transpose()?)
    }
}

const MAX_NAME_CHARS: usize = 200;

/// Checks a name that a person chose, which must be one line and not too long.
pub fn checked_name<'a>(field: &str, text: &'a str) -> Result<&'a str> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > MAX_NAME_CHARS || text.contains(char::is_control) {
        return Err(Error::invalid(format!("{field} must be one line of 1 to {MAX_NAME_CHARS} characters")));
    }
    Ok(text)
}

/// Makes text from an uploaded file fit where a name does.
pub fn as_name(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(MAX_NAME_CHARS).collect()
}

/// Converts a count or an index to an `INTEGER` column.
pub fn int(value: usize) -> i32 {
    i32::try_from(value).unwrap_or(i32::MAX)
}
