//! Why a request to a server gave no result.

use std::io;
use std::path::PathBuf;

use reqwest::StatusCode;
use serde_json::Value;

/// A failure that has an exit code of its own.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The server kept failing for longer than a restart takes. The text is its last failure.
    #[error("the server is not answering: {0}")]
    Unreachable(String),
    #[error("cancelled")]
    Cancelled,
    /// A downloaded file could not be saved.
    #[error("{}: cannot be written: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
}

/// A server's answer that it will not do what was asked, so that asking again is of no use.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    pub code: String,
    pub detail: String,
}

impl Refusal {
    /// Reads the problem document in an answer's body. An answer from a proxy may have none.
    pub fn from_answer(status: StatusCode, body: &[u8]) -> Self {
        let problem: Value = serde_json::from_slice(body).unwrap_or_default();
        Self {
            code: problem["code"].as_str().unwrap_or("refused").to_owned(),
            detail: problem["detail"].as_str().map_or_else(|| format!("the server answered {status}"), str::to_owned),
        }
    }
}
