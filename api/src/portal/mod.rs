//! The pages that people use.

mod apps;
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

use actix_web::http::header::{self, HeaderValue};
use actix_web::http::{Method, StatusCode};
use actix_web::{HttpRequest, HttpResponse, ResponseError, get, web};
use askama::Template;
use retake_report::page;

use crate::auth::{Caller, Credential};
use crate::problem::Problem;
use crate::proxy::browser_origin;
use crate::request::header_text;

const COOKIE: &str = "retake_session";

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

/// Whoever is signed in. Anyone else is sent to sign in, and then comes back.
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

pub fn html(body: String) -> HttpResponse {
    let policy = format!("{}; frame-ancestors 'none'", page::content_security_policy());
    HttpResponse::Ok()
        .content_type("text/html; charset=utf-8")
        .insert_header((header::CONTENT_SECURITY_POLICY, policy))
        // With no referrer at all, a browser would hide the origin of our own forms too. This sends no path.
        .insert_header((header::REFERRER_POLICY, HeaderValue::from_static("strict-origin")))
        .body(body)
}

fn render(template: &impl Template) -> PageResult {
    Ok(html(template.render().map_err(Problem::internal)?))
}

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

/// A problem's detail as a sentence.
fn sentence(problem: &Problem) -> String {
    let mut letters = problem.detail.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

impl ResponseError for Refusal {
    fn error_response(&self) -> HttpResponse {
        match self {
            Self::SignIn { next } => {
                let next: String = next.bytes().map(|byte| escape_in_query(char::from(byte))).collect();
                see_other(&format!("/sign-in?next={next}"))
            }
            Self::Problem(problem) => {
                let mut response = render(&ProblemPage { problem }).unwrap_or_else(|_| problem.error_response());
                *response.status_mut() = problem.status_code();
                response
            }
        }
    }
}

fn escape_in_query(c: char) -> String {
    if c.is_ascii_alphanumeric() || "/_-".contains(c) { c.to_string() } else { format!("%{:02X}", u32::from(c)) }
}
