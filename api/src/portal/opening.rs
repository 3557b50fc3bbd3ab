//! How a browser trades the secret in a link's fragment for a cookie that goes only to that link's paths.

use actix_web::cookie::time::Duration;
use actix_web::web::Path;
use actix_web::{HttpRequest, HttpResponse, post};
use askama::Template;
use retake_report::page;

use super::cookies::cookie;
use super::{PageResult, render};
use crate::auth::bearer_token;
use crate::links::{COOKIE, name_of};
use crate::problem::Problem;

/// How long the cookie lasts, which is as long as a sign-in. The link itself may close sooner.
const COOKIE_LIFE: Duration = Duration::days(14);

#[derive(Template)]
#[template(path = "portal/opening.html")]
struct OpeningPage;

/// The page that a link shows to a browser which has not brought its secret yet.
pub fn ask_for_secret() -> PageResult {
    render(&OpeningPage)
}

#[post("/{kind:s|t|join}/{name}/cookie")]
pub async fn keep_secret(request: HttpRequest, path: Path<(String, String)>) -> PageResult {
    let ((kind, name), secret) = (path.into_inner(), bearer_token(&request));
    if name_of(&secret) != name {
        return Err(Problem::not_found("this link was not copied whole").into());
    }
    let mut kept = cookie(&request, COOKIE, secret, COOKIE_LIFE);
    kept.set_path(format!("/{kind}/{name}"));
    Ok(HttpResponse::NoContent().cookie(kept).finish())
}
