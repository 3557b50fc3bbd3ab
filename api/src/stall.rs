//! Gives up on a request whose body stalls or trickles, so that it holds no connection or file for long.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use actix_web::HttpMessage;
use actix_web::body::BoxBody;
use actix_web::dev::{Payload, ServiceRequest, ServiceResponse};
use actix_web::error::PayloadError;
use actix_web::http::{ConnectionType, StatusCode, header};
use actix_web::middleware::Next;
use actix_web::rt::time::timeout;
use futures_util::{StreamExt, stream};

use crate::problem::Problem;
use crate::request::app;

/// The slowest upload that is waited for. A phone on the weakest mobile network sends more than this.
const LEAST_BYTES_A_SECOND: u32 = 4096;

pub async fn time_out(mut request: ServiceRequest, next: Next<BoxBody>) -> actix_web::Result<ServiceResponse> {
    // A request without these has no body, or is a WebSocket, which may be silent.
    if ![header::CONTENT_LENGTH, header::TRANSFER_ENCODING].iter().any(|name| request.headers().contains_key(name)) {
        return next.call(request).await;
    }
    let (patience, has_stalled) = (app(request.request()).settings.limits.stall, Rc::new(Cell::new(false)));
    let body = Body { payload: request.take_payload(), patience, left: patience, has_stalled: Rc::clone(&has_stalled) };
    let pieces = stream::unfold(body, async |mut body| Some((body.next().await?, body)));
    request.set_payload(Payload::Stream { payload: Box::pin(pieces.fuse()) });
    let response = next.call(request).await?;
    if !has_stalled.get() {
        return Ok(response);
    }
    let detail = format!(
        "the body paused for {} s, or came at less than {LEAST_BYTES_A_SECOND} bytes a second",
        patience.as_secs()
    );
    let mut response = response.error_response(Problem::new(StatusCode::REQUEST_TIMEOUT, "request_timeout", detail));
    response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    Ok(response)
}

struct Body {
    payload: Payload,
    patience: Duration,
    /// The time that the client has left.
    ///
    /// Waiting uses it up, and each byte earns some back. The time that the server itself takes does not count.
    left: Duration,
    has_stalled: Rc<Cell<bool>>,
}

impl Body {
    async fn next(&mut self) -> Option<Result<actix_web::web::Bytes, PayloadError>> {
        if self.has_stalled.get() {
            return None;
        }
        let began = Instant::now();
        let Ok(piece) = timeout(self.left, self.payload.next()).await else {
            self.has_stalled.set(true);
            return Some(Err(PayloadError::Io(std::io::ErrorKind::TimedOut.into())));
        };
        let bytes = piece.iter().flatten().map(|bytes| bytes.len() as u64).sum();
        let earned = Duration::from_secs(bytes) / LEAST_BYTES_A_SECOND;
        self.left = self.patience.min(self.left.saturating_sub(began.elapsed()) + earned);
        piece
    }
}
