//! Rate limits. Each process counts for itself.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};

use actix_web::HttpRequest;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use retake_store::{OrgId, ShareId};

use crate::problem::{Problem, Result};
use crate::{Limits, proxy};

const CHECKS_BETWEEN_PRUNINGS: usize = 10_000;
/// How many people's sign-ins one address is allowed. A whole company may be behind one network address.
const PEOPLE_AT_AN_ADDRESS: NonZeroU32 = NonZeroU32::new(20).expect("it is not zero");

/// The rate limiters of one server process.
pub struct Rates {
    by_organization: Limiter,
    by_email: Limiter,
    by_address: Limiter,
}

impl Rates {
    pub fn new(limits: &Limits) -> Self {
        Self {
            by_organization: Limiter::new(limits.requests_per_minute),
            by_email: Limiter::new(limits.sign_ins_per_minute),
            by_address: Limiter::new(limits.sign_ins_per_minute.map(|each| each.saturating_mul(PEOPLE_AT_AN_ADDRESS))),
        }
    }

    pub fn admit_request(&self, organization: &OrgId) -> Result<()> {
        self.by_organization.admit(organization.to_string())
    }

    /// Counts a request against a share link.
    ///
    /// A link counts for itself, so that its readers cannot use up what its organization may ask.
    pub fn admit_reader(&self, share: &ShareId) -> Result<()> {
        self.by_organization.admit(share.to_string())
    }

    /// Counts a request that hashes a password.
    pub fn admit_sign_in(&self, request: &HttpRequest, email: Option<&str>) -> Result<()> {
        self.by_address.admit(proxy::client(request))?;
        email.map_or(Ok(()), |email| self.by_email.admit(email.trim().to_lowercase().chars().take(256).collect()))
    }
}

struct Limiter {
    counts: Option<DefaultKeyedRateLimiter<String>>,
    checks: AtomicUsize,
}

impl Limiter {
    fn new(per_minute: Option<NonZeroU32>) -> Self {
        Self { counts: per_minute.map(|most| RateLimiter::keyed(Quota::per_minute(most))), checks: AtomicUsize::new(0) }
    }

    fn admit(&self, key: String) -> Result<()> {
        let Some(counts) = &self.counts else { return Ok(()) };
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_BETWEEN_PRUNINGS) {
            counts.retain_recent();
        }
        let refusal = counts.check_key(&key).err();
        refusal.map_or(Ok(()), |until| {
            Err(Problem::rate_limited(until.wait_time_from(counts.clock().now()).as_secs() + 1))
        })
    }
}
