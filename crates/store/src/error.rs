//! Why a call to the store failed.

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal of a request, or a failure of the database or the storage.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no such thing, which is also the answer for what belongs to another tenant.
    #[error("no such {0}")]
    NotFound(&'static str),
    /// The request can never work as it is.
    #[error("{detail}")]
    Invalid { code: &'static str, detail: String },
    /// The request does not fit the way things stand.
    #[error("{detail}")]
    Conflict { code: &'static str, detail: String },
    /// A quota or a policy of the organization forbids it.
    #[error("{detail}")]
    Forbidden { code: &'static str, detail: String },
    /// The job was cancelled, or another worker has it now.
    #[error("the job's lease is lost")]
    LeaseLost,
    /// The settings do not work.
    #[error("{0}")]
    Setup(String),
    #[error("stored data is damaged: {0}")]
    Damaged(String),
    #[error("database: {0}")]
    Database(#[from] diesel::result::Error),
    #[error("no connection to the database: {0}")]
    Pool(#[from] diesel::r2d2::PoolError),
    #[error("storage: {0}")]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn invalid(detail: impl Into<String>) -> Self {
        Self::Invalid { code: "invalid_request", detail: detail.into() }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// A query's result that may have no row.
pub(crate) trait Found<T> {
    /// Turns "no row" into [`Error::NotFound`].
    fn found(self, what: &'static str) -> Result<T>;
}

impl<T> Found<T> for diesel::QueryResult<T> {
    fn found(self, what: &'static str) -> Result<T> {
        diesel::OptionalExtension::optional(self)?.ok_or(Error::NotFound(what))
    }
}

/// Checks that an update or a delete met a row.
pub(crate) fn touched(rows: usize, what: &'static str) -> Result<()> {
    if rows == 0 { Err(Error::NotFound(what)) } else { Ok(()) }
}
