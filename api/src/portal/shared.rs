//! What a share link opens, with no login.

use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{Data, Path, Query, ServiceConfig};
use actix_web::{HttpRequest, get};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use retake_report::viewer::{Portal, Shared};
use retake_store::{Error, Replay, Scope, Share, Tenant};

use super::files::{FileQuery, Files, Served};
use super::opening::ask_for_secret;
use super::viewer::{ViewerQuery, VisibleRun};
use super::{PageResult, html, ticket, visitor};
use crate::App;
use crate::download::Caching;
use crate::links::{Link, LinkKind};
use crate::problem::{Problem, Result};
use crate::proxy::origin;
use crate::request::blocking;

const CLIP: &str = "share link's clip";

pub fn routes(config: &mut ServiceConfig) {
    config.service(show).service(file).service(extra).service(clip);
}

fn open(app: &App, secret: &str) -> Result<(Tenant, Share)> {
    let (tenant, share) = app.store.open_share(secret).map_err(|error| match error {
        Error::NotFound(_) => Problem::not_found("this link has expired, has been revoked, or was not copied whole"),
        error => error.into(),
    })?;
    app.rates.admit_reader(&share.id)?;
    Ok((tenant, share))
}

fn showing(tenant: Tenant, share: &Share, mut replays: Vec<Replay>, link: &Link) -> Result<VisibleRun> {
    replays.retain(|replay| replay.run_id == share.run && share.replay.as_ref().is_none_or(|only| *only == replay.id));
    let (run, masking) = (tenant.run(&share.run)?, Some(tenant.share_masking(&share.id)?));
    Ok(VisibleRun { tenant, run, replays, path: link.path.clone(), masking })
}

fn open_whole(app: &App, link: &Link) -> Result<(VisibleRun, Share)> {
    let (tenant, share) = open(app, &link.secret)?;
    let replays = tenant.replays(&share.run)?;
    Ok((showing(tenant, &share, replays, link)?, share))
}

#[get("/s/{secret}")]
async fn show(request: HttpRequest, app: Data<App>, key: Path<String>, query: Query<ViewerQuery>) -> PageResult {
    let Ok(link) = Link::of(&request, LinkKind::Share, &key) else { return ask_for_secret() };
    let member = visitor(&request).await.ok().and_then(|caller| caller.tenant(Scope::Run).ok());
    let (picture, is_signed_in) = (format!("{}{}/picture.png", origin(&request), link.path), member.is_some());
    let page = blocking(move || {
        let (showing, share) = open_whole(&app, &link)?;
        if !query.refresh {
            showing.tenant.count_view(&share.id)?;
        }
        let only = share.replay.as_ref().map(|replay| format!("?replay={replay}")).unwrap_or_default();
        let portal = member.filter(|member| member.id() == showing.tenant.id()).map(|member| member.organization());
        let again = Some(format!("/runs/{}/again{only}", share.run));
        let portal = portal.transpose()?.map(|it| Portal { organization: it.name, again, ..Portal::default() });
        let shared = Shared { picture, ticket: format!("{}/ticket.md", showing.path) };
        showing.render(query.focus(share.step.map(|step| step.unsigned_abs() as usize)), portal, Some(shared))
    });
    let mut response = html(page.await?);
    // A member's form must name its origin. That still sends no path.
    if !is_signed_in {
        response.headers_mut().insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    }
    Ok(response)
}

#[get("/s/{secret}/files/{replay}/{name:.*}")]
async fn file(
    request: HttpRequest,
    app: Data<App>,
    path: Path<(String, String, String)>,
    query: Query<FileQuery>,
) -> PageResult {
    let (key, replay, name) = path.into_inner();
    let link = Link::of(&request, LinkKind::Share, &key)?;
    let served = blocking(move || {
        let (tenant, share) = open(&app, &link.secret)?;
        let asked = vec![tenant.replay(&replay.parse()?)?];
        let showing = showing(tenant, &share, asked, &link)?;
        // Until it has its report, it is not known what it typed.
        let replay = showing.replays.first().filter(|it| it.report.is_some()).ok_or(Error::NotFound("replay"))?;
        Files { tenant: &showing.tenant, replay: replay.id.clone(), mask: showing.mask(replay) }.serve(&name, &query)
    });
    served.await?.answer(&request, Caching::Checked).await
}

#[get("/s/{secret}/{name}")]
async fn extra(request: HttpRequest, app: Data<App>, path: Path<(String, String)>) -> PageResult {
    let (origin, (key, name)) = (origin(&request), path.into_inner());
    let link = Link::of(&request, LinkKind::Share, &key)?;
    let served = blocking(move || {
        let (showing, share) = open_whole(&app, &link)?;
        let told = ticket::TicketSubject::of(&showing, share.step)?;
        let bytes = match name.as_str() {
            "ticket.md" => {
                let url = app.link(LinkKind::Share, &origin, &link.secret);
                told.markdown(&url, &clip_url(&app, &origin, &link.secret)?)?.into_bytes()
            }
            "clip.png" => told.clip()?,
            "picture.png" => told.picture()?,
            _ => return Err(Error::NotFound("file").into()),
        };
        Ok(Served::File(name, bytes.into()))
    });
    served.await?.answer(&request, Caching::Checked).await
}

/// Returns the URL of a ticket's clip.
///
/// A tracker fetches a ticket's clip by its URL alone. Behind a proxy that URL opens the clip and nothing else.
fn clip_url(app: &App, origin: &str, secret: &str) -> Result<String> {
    Ok(if app.is_behind_proxy() {
        format!("{origin}/clips/{}/clip.png", URL_SAFE_NO_PAD.encode(app.store.seal(CLIP, secret)?))
    } else {
        format!("{}/clip.png", app.link(LinkKind::Share, origin, secret))
    })
}

#[get("/clips/{sealed}/clip.png")]
async fn clip(request: HttpRequest, app: Data<App>, sealed: Path<String>) -> PageResult {
    let served = blocking(move || {
        let sealed = URL_SAFE_NO_PAD.decode(&*sealed).unwrap_or_default();
        let secret = app.store.unseal(CLIP, &String::from_utf8_lossy(&sealed)).ok_or(Error::NotFound("clip"))?;
        let (showing, share) = open_whole(&app, &Link { secret, path: String::new() })?;
        Ok(Served::File("clip.png".to_owned(), ticket::TicketSubject::of(&showing, share.step)?.clip()?.into()))
    });
    served.await?.answer(&request, Caching::Checked).await
}
