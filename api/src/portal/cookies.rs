//! The attributes that every cookie of the portal has.

use actix_web::HttpRequest;
use actix_web::cookie::time::Duration;
use actix_web::cookie::{Cookie, SameSite};

use crate::proxy::is_behind_tls;

/// Makes a cookie that scripts cannot read.
///
/// `Lax` keeps the cookie from other sites' forms, yet lets a link in a ticket open signed in.
pub fn cookie(request: &HttpRequest, name: &'static str, value: String, life: Duration) -> Cookie<'static> {
    let cookie = Cookie::build(name, value).path("/").http_only(true).same_site(SameSite::Lax).max_age(life);
    cookie.secure(is_behind_tls(request)).finish()
}
