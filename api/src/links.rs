//! Links that open with no login: how they are written, and how a request brings a link's secret.
//!
//! Proxies log paths. So behind one a link is `/KIND/NAME#SECRET`, whose name opens nothing, and requests bring the
//! secret in a cookie or a header. With no proxy it is `/KIND/SECRET`. Both forms always open.

use actix_web::HttpRequest;
use aws_lc_rs::digest::{SHA256, digest};

use crate::App;
use crate::auth::bearer_token;
use crate::problem::{Problem, Result};

pub const COOKIE: &str = "retake_link";
/// A name's length in hex digits. It is shorter than a secret, which tells the two apart.
const NAME_DIGITS: usize = 16;

/// What a link is for.
#[derive(Clone, Copy)]
pub enum LinkKind {
    Share,
    Tester,
    Invitation,
}

impl LinkKind {
    /// The path of the link that has `key` for its name or its secret.
    pub(crate) fn path(self, key: &str) -> String {
        match self {
            Self::Share => format!("/s/{key}"),
            Self::Tester => format!("/t/{key}"),
            Self::Invitation => format!("/join/{key}"),
        }
    }

    /// The link to give to a person.
    pub fn url(self, origin: &str, secret: &str, is_behind_proxy: bool) -> String {
        if is_behind_proxy {
            format!("{origin}{}#{secret}", self.path(&name_of(secret)))
        } else {
            format!("{origin}{}", self.path(secret))
        }
    }
}

impl App {
    pub(crate) fn is_behind_proxy(&self) -> bool {
        self.settings.public_url.is_some()
    }

    pub(crate) fn link(&self, kind: LinkKind, origin: &str, secret: &str) -> String {
        kind.url(origin, secret, self.is_behind_proxy())
    }
}

pub fn name_of(secret: &str) -> String {
    let hash = digest(&SHA256, format!("link name {secret}").as_bytes());
    hash.as_ref()[..NAME_DIGITS / 2].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A link as one request came by it. Whether it still opens anything is for the store to say.
#[derive(Clone)]
pub struct Link {
    pub secret: String,
    /// The path of its page, which its files are below.
    pub path: String,
}

impl Link {
    /// Reads a link from `key`, the name or the secret in the request's path. It fails for a name without its secret.
    pub fn of(request: &HttpRequest, kind: LinkKind, key: &str) -> Result<Self> {
        let path = kind.path(key);
        if key.len() != NAME_DIGITS {
            return Ok(Self { secret: key.to_owned(), path });
        }
        let kept = request.cookie(COOKIE).map(|cookie| cookie.value().to_owned());
        let secret = kept.into_iter().chain([bearer_token(request)]).find(|secret| name_of(secret) == key);
        let advice = "open the whole link in a browser, or send what follows its `#` as a bearer token";
        Ok(Self { secret: secret.ok_or_else(|| Problem::unauthorized(advice))?, path })
    }
}
