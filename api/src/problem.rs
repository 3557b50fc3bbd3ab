//! Every refusal and failure, as an RFC 9457 problem document.

use std::fmt::{self, Display};

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use retake_recording::RecordingError;
use retake_script::LoadError;
use serde::Serialize;
use utoipa::ToSchema;

pub const CONTENT_TYPE: &str = "application/problem+json";

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// The HTTP status, in words.
    pub title: &'static str,
    pub status: u16,
    /// What went wrong, for programs. A code keeps its meaning in every release.
    pub code: &'static str,
    /// What went wrong, for people.
    pub detail: String,
    #[serde(skip)]
    retry_after_seconds: Option<u64>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Display) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { title, status: status.as_u16(), code, detail: detail.to_string(), retry_after_seconds: None }
    }

    /// Makes the problem of a request that could not be read at all.
    pub fn malformed(detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed_request", detail)
    }

    /// Makes the problem of a request that was read, and cannot work.
    pub fn refused(code: &'static str, detail: impl Display) -> Self {
        let status =
            if code.ends_with("_too_large") { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::UNPROCESSABLE_ENTITY };
        Self::new(status, code, detail)
    }

    pub fn invalid(detail: impl Display) -> Self {
        Self::refused("invalid_request", detail)
    }

    pub fn not_found(detail: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", detail)
    }

    pub fn unauthorized(detail: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", detail)
    }

    pub fn rate_limited(seconds: u64) -> Self {
        let detail = format!("too many requests; try again in {seconds} s");
        Self { retry_after_seconds: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail) }
    }

    /// Makes the problem of a fault of ours. The cause goes to the log and never to the client.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_error", "the server failed; its log says why")
    }

    pub fn unavailable(cause: impl Display) -> Self {
        tracing::error!(%cause, "the store is failing");
        let detail = "the database or the object storage is failing; try again";
        Self { retry_after_seconds: Some(2), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail) }
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.detail)
    }
}

impl std::error::Error for Problem {}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        if self.status_code() == StatusCode::UNAUTHORIZED {
            response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
        }
        if let Some(seconds) = self.retry_after_seconds {
            response.insert_header((header::RETRY_AFTER, seconds));
        }
        response.content_type(CONTENT_TYPE).json(self)
    }
}

impl From<retake_store::Error> for Problem {
    fn from(error: retake_store::Error) -> Self {
        use retake_store::Error::*;
        match error {
            NotFound(_) => Self::not_found(error),
            Invalid { code, detail } => Self::refused(code, detail),
            Conflict { code, detail } => Self::new(StatusCode::CONFLICT, code, detail),
            Forbidden { code, detail } => Self::new(StatusCode::FORBIDDEN, code, detail),
            Database(_) | Pool(_) | Io(_) => Self::unavailable(error),
            LeaseLost => Self::new(StatusCode::CONFLICT, "lease_lost", "the job was cancelled or taken over"),
            Setup(_) | Damaged(_) => Self::internal(error),
        }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::unavailable(error)
    }
}

impl From<retake_apk::Error> for Problem {
    fn from(error: retake_apk::Error) -> Self {
        if error.is_bad_input() { Self::refused(error.code(), error) } else { Self::internal(error) }
    }
}

impl From<RecordingError> for Problem {
    fn from(error: RecordingError) -> Self {
        LoadError::from(error).into()
    }
}

impl From<LoadError> for Problem {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Recording(RecordingError::Io(cause)) => cause.into(),
            error => Self::refused(error.code(), error),
        }
    }
}
