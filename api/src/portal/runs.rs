//! Runs, for someone who is signed in.

use actix_web::web::{Path, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::viewer::Portal;
use retake_report::{Mask, Outcome, page};
use retake_store::{Page, PageRequest, Run, RunFilter, RunId, Scope, Tenant};

use super::PageResult;
use super::files::{FileQuery, Files};
use super::viewer::{ViewerQuery, VisibleRun};
use super::visit::{Listing, Visit, text_of};
use super::words::{app_name, build_facts, moment};
use crate::download::Caching;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(show).service(file).service(cancel).service(again);
}

#[derive(Template)]
#[template(path = "portal/runs.html")]
struct RunList<'a> {
    visit: &'a Visit,
    runs: Page<RunRow>,
    has_apps: bool,
}

struct RunRow {
    id: RunId,
    status: &'static str,
    app: String,
    recordings: String,
    facts: Vec<String>,
    started: String,
}

impl RunRow {
    fn load(tenant: &Tenant, run: Run) -> retake_store::Result<Self> {
        let (build, replays) = (tenant.build(&run.build_id)?, tenant.replays(&run.id)?);
        let mut names: Vec<&str> = replays.iter().map(|replay| replay.recording_name.as_str()).collect();
        names.dedup();
        let recordings = if let [only] = names[..] { only.to_owned() } else { page::counted(names.len(), "recording") };
        Ok(Self {
            recordings,
            status: run.outcome.map_or(run.state.as_str(), Outcome::name),
            app: app_name(&build),
            facts: [page::counted(replays.len(), "replay")].into_iter().chain(build_facts(&build)).collect(),
            started: moment(run.created_at),
            id: run.id,
        })
    }
}

#[get("/runs")]
async fn list(request: HttpRequest, listing: Query<Listing>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let Page { items, next } = visit.tenant.runs(&RunFilter::default(), &listing.page())?;
        let items = items.into_iter().map(|run| RunRow::load(&visit.tenant, run)).collect::<Result<_, _>>()?;
        let has_apps = !visit.tenant.newest_builds(&PageRequest::first(1))?.items.is_empty();
        text_of(&RunList { visit, runs: Page { items, next }, has_apps })
    })
    .await
}

#[get("/runs/{id}")]
async fn show(request: HttpRequest, id: Path<String>, query: Query<ViewerQuery>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let (tenant, run) = (visit.tenant.clone(), visit.tenant.run(&id.parse()?)?);
        let (path, may_share) = (format!("/runs/{}", run.id), tenant.organization()?.policy.allow_shares);
        let portal = Portal {
            organization: visit.organization.clone(),
            share: (visit.may(Scope::Share) && may_share).then(|| format!("{path}/share")),
            cancel: visit.may(Scope::Run).then(|| format!("{path}/cancel")),
            again: visit.may(Scope::Run).then(|| format!("{path}/again")),
        };
        let showing = VisibleRun { replays: tenant.replays(&run.id)?, tenant, run, path, masking: None };
        showing.render(query.focus(None), Some(portal), None)
    })
    .await
}

#[get("/runs/{id}/files/{replay}/{name:.*}")]
async fn file(request: HttpRequest, path: Path<(String, String, String)>, query: Query<FileQuery>) -> PageResult {
    let served = Visit::then(&request, Scope::Read, move |visit| {
        Files { tenant: &visit.tenant, replay: path.1.parse()?, mask: Mask::default() }.serve(&path.2, &query)
    });
    served.await?.answer(&request, Caching::Lasting).await
}

#[post("/runs/{id}/cancel")]
async fn cancel(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::act(&request, Scope::Run, move |visit| {
        visit.tenant.cancel_run(&id.parse()?)?;
        Ok(format!("/runs/{id}"))
    })
    .await
}

#[derive(serde::Deserialize)]
struct ReplayQuery {
    replay: Option<String>,
}

#[post("/runs/{id}/again")]
async fn again(request: HttpRequest, id: Path<String>, only: Query<ReplayQuery>) -> PageResult {
    Visit::act(&request, Scope::Run, move |visit| {
        let only = only.replay.as_deref().map(str::parse).transpose()?;
        Ok(format!("/runs/{}", visit.tenant.rerun_on_newest(&id.parse()?, only.as_ref(), visit.origin.clone())?.id))
    })
    .await
}
