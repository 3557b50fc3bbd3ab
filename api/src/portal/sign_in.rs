//! Signing a browser in and out, and accepting an invitation.

use actix_web::cookie::time::Duration;
use actix_web::web::{Data, Form, Path, Query};
use actix_web::{HttpRequest, ResponseError, get, post};
use askama::Template;
use retake_report::page;
use retake_store::{Password, Session, Time};
use serde::Deserialize;

use super::cookies::cookie;
use super::opening::ask_for_secret;
use super::{COOKIE, PageResult, check_origin, render, see_other, sentence, visitor};
use crate::App;
use crate::links::{Link, LinkKind};
use crate::problem::{Problem, Result};
use crate::request::blocking;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct SignInForm {
    next: String,
    token: String,
    email: String,
    password: String,
    organization: String,
}

#[derive(Template)]
#[template(path = "portal/sign_in.html")]
struct SignInPage<'a> {
    form: &'a SignInForm,
    has_provider: bool,
    error: Option<String>,
}

#[get("/sign-in")]
pub async fn form(app: Data<App>, query: Query<SignInForm>) -> PageResult {
    render(&SignInPage { form: &query, has_provider: app.settings.oidc.is_some(), error: None })
}

#[post("/sign-in")]
pub async fn submit(request: HttpRequest, app: Data<App>, sent: Form<SignInForm>) -> PageResult {
    check_origin(&request)?;
    let has_provider = app.settings.oidc.is_some();
    match authenticate(&request, app, sent.clone()).await {
        Ok(session) => enter(&request, session, &sent.next),
        Err(problem) => again(&SignInPage { form: &sent, has_provider, error: Some(sentence(&problem)) }, &problem),
    }
}

async fn authenticate(request: &HttpRequest, app: Data<App>, sent: SignInForm) -> Result<Session> {
    if sent.email.is_empty() {
        let session = blocking(move || Ok(app.store.sign_in_by_token(sent.token.trim())?)).await?;
        return session.ok_or_else(|| Problem::unauthorized("the token is unknown, expired or revoked"));
    }
    app.rates.admit_sign_in(request, Some(&sent.email))?;
    let session = blocking(move || {
        let organization = Some(sent.organization.trim()).filter(|name| !name.is_empty());
        Ok(app.store.sign_in(organization, &sent.email, &sent.password)?)
    });
    session.await?.ok_or_else(|| Problem::unauthorized("the email or the password is wrong"))
}

/// Shows a form again, with the status of what was wrong.
fn again(template: &impl Template, problem: &Problem) -> PageResult {
    let mut response = render(template)?;
    *response.status_mut() = problem.status_code();
    Ok(response)
}

pub fn enter(request: &HttpRequest, session: Session, next: &str) -> PageResult {
    let life = Duration::seconds((session.expires_at.utc() - Time::now().utc()).num_seconds());
    let mut response = see_other(if is_own_path(next) { next } else { "/runs" });
    response.add_cookie(&cookie(request, COOKIE, session.secret, life)).map_err(Problem::internal)?;
    Ok(response)
}

/// Tells whether a path stays on this site. A browser takes `//host` and `/\host` for another site.
fn is_own_path(path: &str) -> bool {
    path.starts_with('/') && !path.starts_with("//") && path.chars().all(|c| c.is_ascii_graphic() && c != '\\')
}

#[post("/sign-out")]
pub async fn sign_out(request: HttpRequest) -> PageResult {
    visitor(&request).await?.sign_out().await?;
    let mut response = see_other("/sign-in");
    response.add_cookie(&cookie(&request, COOKIE, String::new(), Duration::ZERO)).map_err(Problem::internal)?;
    Ok(response)
}

#[derive(Template)]
#[template(path = "portal/join.html")]
struct JoinPage {
    organization: String,
    email: String,
    provider_link: Option<String>,
    error: Option<String>,
}

impl JoinPage {
    async fn load(app: Data<App>, link: Link) -> Result<Self> {
        blocking(move || {
            let (tenant, member) = app.store.invitation(&link.secret)?;
            let provider_link = app.settings.oidc.as_ref().map(|_| format!("{}/oidc", link.path));
            Ok(Self { organization: tenant.organization()?.name, email: member.email, provider_link, error: None })
        })
        .await
    }
}

#[get("/join/{secret}")]
pub async fn invitation(request: HttpRequest, app: Data<App>, key: Path<String>) -> PageResult {
    let Ok(link) = Link::of(&request, LinkKind::Invitation, &key) else { return ask_for_secret() };
    render(&JoinPage::load(app, link).await?)
}

#[derive(Deserialize)]
struct JoinForm {
    password: String,
}

#[post("/join/{secret}")]
pub async fn accept_invitation(
    request: HttpRequest,
    app: Data<App>,
    key: Path<String>,
    sent: Form<JoinForm>,
) -> PageResult {
    check_origin(&request)?;
    let link = Link::of(&request, LinkKind::Invitation, &key)?;
    let page = JoinPage::load(app.clone(), link.clone()).await?;
    match blocking(move || Ok(app.store.accept_invitation(&link.secret, &Password::new(&sent.password)?)?)).await {
        Ok(session) => enter(&request, session, "/runs"),
        Err(problem) => again(&JoinPage { error: Some(sentence(&problem)), ..page }, &problem),
    }
}
