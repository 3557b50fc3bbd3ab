//! A tester's link: making it, its page with a QR code, and the app that it gives.

use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{Path, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use qrcode::{Color, QrCode};
use retake_report::page;
use retake_store::{Build, BuildId, Scope};

use super::opening::ask_for_secret;
use super::visit::{SubmittedForm, Visit, text_of};
use super::{PageResult, html, words};
use crate::download::{self, Caching, Source};
use crate::links::{Link, LinkKind};
use crate::problem::Problem;
use crate::proxy::origin;
use crate::request::{app, blocking};
use crate::testers::TesterLinkRequest;

const ADDS_PERMISSION: &str = "internet_added";

pub fn routes(config: &mut ServiceConfig) {
    config.service(create).service(revoke).service(show).service(file);
}

#[derive(Template)]
#[template(path = "portal/tester.html")]
struct TesterPage {
    build: Build,
    url: String,
    /// The path that its app is below.
    path: String,
    /// The code's side in modules, and its dark ones as an SVG path.
    code: (usize, String),
    adds_permission: bool,
}

#[post("/builds/{id}/tester-links")]
async fn create(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::act(&request, Scope::Share, move |visit| {
        visit.caller.tenant(Scope::Read).and(visit.caller.tenant(Scope::Upload))?;
        let link = visit.app.link_testers(&visit.tenant, &id.parse()?, &TesterLinkRequest::default(), &visit.origin)?;
        Ok(link.url[visit.origin.len()..].to_owned())
    })
    .await
}

#[post("/builds/{id}/tester-links/revoke")]
async fn revoke(request: HttpRequest, id: Path<String>, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Share, move |visit| {
        let build: BuildId = id.parse()?;
        visit.tenant.revoke_tester_link(&sent.text("link").parse()?)?;
        Ok(format!("/builds/{build}"))
    })
    .await
}

#[get("/t/{secret}")]
async fn show(request: HttpRequest, key: Path<String>) -> PageResult {
    let Ok(Link { secret, path }) = Link::of(&request, LinkKind::Tester, &key) else { return ask_for_secret() };
    let (app, origin) = (app(&request).clone(), origin(&request));
    let page = blocking(move || {
        let ((tenant, link), url) =
            (app.store.open_tester_link(&secret)?, app.link(LinkKind::Tester, &origin, &secret));
        let warnings = app.tester_app(&secret, &origin)?.report.warnings;
        let code = QrCode::new(&url).map_err(Problem::internal)?;
        let dark = code.to_colors().into_iter().enumerate().filter(|(_, colour)| *colour == Color::Dark);
        let modules = dark.map(|(at, _)| format!("M{} {}h1v1h-1z", at % code.width(), at / code.width())).collect();
        let adds_permission = warnings.iter().any(|warning| warning.code == ADDS_PERMISSION);
        text_of(&TesterPage {
            build: tenant.build(&link.build)?,
            url,
            path,
            code: (code.width(), modules),
            adds_permission,
        })
    });
    Ok(html(page.await?))
}

#[get("/t/{secret}/app.apk")]
async fn file(request: HttpRequest, key: Path<String>) -> PageResult {
    let secret = Link::of(&request, LinkKind::Tester, &key)?.secret;
    let (app, origin) = (app(&request).clone(), origin(&request));
    let apk = blocking(move || Source::local(&app.tester_app(&secret, &origin)?.apk)).await?;
    let mut response = download::serve(&request, apk, "app.apk", Caching::Checked).await?;
    response.headers_mut().insert(header::CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    Ok(response)
}
