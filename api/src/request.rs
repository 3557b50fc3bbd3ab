//! What handlers take from a request, and how they reach the store.

use std::convert::Infallible;
use std::future::{Ready, ready};
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpRequest, web};
use futures_util::StreamExt;
use retake_store::{IdempotencyKey, Time};
use serde::de::DeserializeOwned;

use crate::App;
use crate::problem::{Problem, Result};

pub fn app(request: &HttpRequest) -> &web::Data<App> {
    request.app_data().expect("the server gives every request the app")
}

/// Runs work that blocks, off the thread that serves connections.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let span = tracing::Span::current();
    web::block(move || span.in_scope(work)).await.map_err(Problem::internal)?
}

pub fn header_text(request: &HttpRequest, name: impl header::AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

pub fn declared_length(request: &HttpRequest) -> u64 {
    header_text(request, header::CONTENT_LENGTH).and_then(|length| length.parse().ok()).unwrap_or_default()
}

pub fn idempotency_key(request: &HttpRequest) -> Result<Option<IdempotencyKey>> {
    let key = request.headers().get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()).parse());
    Ok(key.transpose()?)
}

/// The moment that a request's `expires_in` names.
pub fn expiry(seconds: u64) -> Result<Time> {
    const TEN_YEARS: RangeInclusive<u64> = 1..=315_360_000;
    if !TEN_YEARS.contains(&seconds) {
        return Err(Problem::invalid(format!("expires_in must be from 1 to {} seconds", TEN_YEARS.end())));
    }
    Ok(Time::now() + Duration::from_secs(seconds))
}

/// A JSON body that is not read until the handler has checked who is asking. An empty one is `{}`.
pub struct Body<T> {
    payload: Payload,
    declared_length: u64,
    limit: usize,
    shape: PhantomData<T>,
}

impl<T> FromRequest for Body<T> {
    type Error = Infallible;
    type Future = Ready<Result<Self, Infallible>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (declared_length, limit) = (declared_length(request), app(request).settings.limits.json_bytes);
        ready(Ok(Self { payload: payload.take(), declared_length, limit, shape: PhantomData }))
    }
}

impl<T: DeserializeOwned> Body<T> {
    pub async fn read(self) -> Result<T> {
        let value = read_json(self.payload, self.declared_length, self.limit).await?;
        serde_path_to_error::deserialize(value).map_err(Problem::invalid)
    }
}

async fn read_json(mut payload: Payload, declared_length: u64, limit: usize) -> Result<serde_json::Value> {
    let too_large = || Problem::refused("json_too_large", format!("a JSON body may have {limit} bytes"));
    if declared_length > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = payload.next().await {
        bytes.extend_from_slice(&chunk.map_err(Problem::malformed)?);
        if bytes.len() > limit {
            return Err(too_large());
        }
    }
    let json =
        if bytes.trim_ascii().is_empty() { b"{}" } else { bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes) };
    let object = serde_json::from_slice(json).map(serde_json::Value::Object);
    object.map_err(|error| Problem::malformed(format!("the body is not a JSON object: {error}")))
}
