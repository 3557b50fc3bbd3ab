//! The pages that people use.

mod apps;
mod cookies;
mod devices;
mod docs;
mod editing;
mod files;
mod opening;
mod recordings;
mod runs;
mod searches;
mod settings;
mod shared;
mod sharing;
mod sign_in;
mod single_sign_on;
mod starting;
mod takes;
mod testers;
mod ticket;
mod viewer;
mod visit;
mod words;

use std::fmt;

use actix_web::http::{Method, StatusCode, header};
use actix_web::{HttpRequest, HttpResponse, ResponseError, get, web};
use askama::Template;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use retake_report::page;

use crate::auth::{Caller, Credential};
use crate::html::html;
use crate::problem::Problem;
use crate::proxy::browser_origin;
use crate::request::header_text;

const COOKIE: &str = "retake_session";
/// What is escaped in the path that the sign-in page leads back to.
const ESCAPED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'_').remove(b'-');

type PageResult<T = HttpResponse> = Result<T, Refusal>;

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .service(home)
        .configure(apps::routes)
        .configure(devices::routes)
        .configure(editing::routes)
        .configure(recordings::routes)
        .configure(runs::routes)
        .configure(searches::routes)
        .configure(settings::routes)
        .configure(shared::routes)
        .configure(sharing::routes)
        .configure(takes::routes)
        .configure(testers::routes)
        .service(opening::keep_secret)
        .service(starting::start)
        .service(sign_in::form)
        .service(sign_in::submit)
        .service(sign_in::sign_out)
        .service(sign_in::invitation)
        .service(sign_in::accept_invitation)
        .service(single_sign_on::leave)
        .service(single_sign_on::leave_invited)
        .service(single_sign_on::come_back)
        .service(docs::show);
}

#[get("/")]
async fn home() -> HttpResponse {
    see_other("/runs")
}

pub async fn no_such_page() -> PageResult {
    Err(Problem::not_found("no such page").into())
}

/// Returns whoever is signed in. Anyone else is sent to sign in, and then comes back.
async fn visitor(request: &HttpRequest) -> PageResult<Caller> {
    let cookie = || request.cookie(COOKIE).map(|cookie| Credential::Cookie(cookie.value().to_owned()));
    let is_read = request.method() == Method::GET;
    if !is_read {
        check_origin(request)?;
    }
    Caller::identify(request, Credential::bearer(request).or_else(cookie)).await.map_err(|problem| {
        if problem.status_code() != StatusCode::UNAUTHORIZED {
            return problem.into();
        }
        Refusal::SignIn { next: if is_read { request.uri().to_string() } else { "/".to_owned() } }
    })
}

/// Refuses a form that another site has made a browser send.
fn check_origin(request: &HttpRequest) -> Result<(), Problem> {
    let host_of = |url: &str| url.split_once("://").map(|(_, host)| host.to_ascii_lowercase());
    let is_ours = match (header_text(request, "sec-fetch-site"), header_text(request, header::ORIGIN)) {
        (Some(site), _) => site == "same-origin",
        (None, Some(sender)) => host_of(sender) == host_of(&browser_origin(request)),
        // Every browser names the origin of a form, so this is some other program.
        (None, None) => true,
    };
    if is_ours {
        Ok(())
    } else {
        Err(Problem::new(StatusCode::FORBIDDEN, "foreign_origin", "another site sent this form"))
    }
}

fn see_other(path: &str) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, path)).finish()
}

fn render(template: &impl Template) -> PageResult {
    Ok(html(template.render().map_err(Problem::internal)?))
}

/// Why a page is not shown.
#[derive(Debug)]
pub enum Refusal {
    SignIn { next: String },
    Problem(Problem),
}

impl<E: Into<Problem>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Problem(error.into())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SignIn { .. } => out.write_str("not signed in"),
            Self::Problem(problem) => problem.fmt(out),
        }
    }
}

#[derive(Template)]
#[template(path = "portal/problem.html")]
struct ProblemPage<'a> {
    problem: &'a Problem,
}

/// Words a problem's detail as a sentence.
fn sentence(problem: &Problem) -> String {
    let mut letters = problem.detail.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

impl ResponseError for Refusal {
    fn error_response(&self) -> HttpResponse {
        match self {
            Self::SignIn { next } => {
                see_other(&format!("/sign-in?next={}", utf8_percent_encode(next, ESCAPED_IN_QUERY)))
            }
            Self::Problem(problem) => {
                let mut response = render(&ProblemPage { problem }).unwrap_or_else(|_| problem.error_response());
                *response.status_mut() = problem.status_code();
                response
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_back_from_signing_in_is_escaped_as_utf_8() {
        let response = Refusal::SignIn { next: "/runs/a_b-c?name=Zoë 日&x=%2F".to_owned() }.error_response();
        let expected = "/sign-in?next=/runs/a_b-c%3Fname%3DZo%C3%AB%20%E6%97%A5%26x%3D%252F";
        assert_eq!(response.headers().get(header::LOCATION).unwrap(), expected);
    }
}
