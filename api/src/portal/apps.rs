//! Apps and their builds.

use actix_web::web::{Path, Payload, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::page;
use retake_store::{Build, BuildFilter, Error, Page, PageRequest, Recording, RecordingFilter, Scope};

use super::files::Served;
use super::starting::RunForm;
use super::visit::{Listing, Visit, text_of};
use super::{PageResult, see_other, visitor, words};
use crate::Subject;
use crate::download::Caching;
use crate::problem::Result;
use crate::rest::builds;

const BUILDS_SHOWN: u32 = 10;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(upload).service(show).service(icon).service(delete);
}

struct ListedBuild {
    build: Build,
    name: String,
    has_icon: bool,
}

impl ListedBuild {
    fn of(visit: &Visit, build: Build) -> Result<Self> {
        Ok(Self { name: words::app_name(&build), has_icon: visit.tenant.build_icon(&build.id)?.is_some(), build })
    }

    fn initial(&self) -> String {
        self.name.chars().take(1).flat_map(char::to_uppercase).collect()
    }
}

#[derive(Template)]
#[template(path = "portal/apps.html")]
struct AppList<'a> {
    visit: &'a Visit,
    apps: Page<ListedBuild>,
}

#[get("/apps")]
async fn list(request: HttpRequest, listing: Query<Listing>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let Page { items, next } = visit.tenant.newest_builds(&listing.page())?;
        let items = items.into_iter().map(|build| ListedBuild::of(visit, build)).collect::<Result<_>>()?;
        text_of(&AppList { visit, apps: Page { items, next } })
    })
    .await
}

#[post("/builds")]
async fn upload(request: HttpRequest, payload: Payload) -> PageResult {
    let tenant = visitor(&request).await?.tenant(Scope::Upload)?;
    Ok(see_other(&format!("/builds/{}", builds::receive(&request, tenant, payload).await?.build.id)))
}

#[derive(Template)]
#[template(path = "portal/build.html")]
struct BuildPage<'a> {
    visit: &'a Visit,
    app: ListedBuild,
    warnings: Vec<String>,
    recordings: Vec<Recording>,
    builds: Vec<Build>,
    takes: Vec<(String, Subject)>,
    form: RunForm,
    allows_links: bool,
    tester_links: Vec<retake_store::TesterLink>,
}

#[get("/builds/{id}")]
async fn show(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let (tenant, build) = (&visit.tenant, visit.tenant.build(&id.parse()?)?);
        let package = || Some(build.package.clone());
        let recordings = RecordingFilter { package: package(), ..RecordingFilter::default() };
        let recordings = tenant.recordings(&recordings, &PageRequest::default())?.items;
        let builds = BuildFilter { package: package(), ..BuildFilter::default() };
        text_of(&BuildPage {
            visit,
            allows_links: tenant.organization()?.policy.allow_shares,
            tester_links: tenant.tester_links(&build.id, &PageRequest::default())?.items,
            warnings: tenant.build_warnings(&build.id)?,
            builds: tenant.builds(&builds, &PageRequest::first(BUILDS_SHOWN))?.items,
            takes: visit.app.live_recordings.going(tenant.id()),
            form: RunForm::new(visit, vec![build.clone()], &recordings)?,
            recordings,
            app: ListedBuild::of(visit, build)?,
        })
    })
    .await
}

#[get("/builds/{id}/icon")]
async fn icon(request: HttpRequest, id: Path<String>) -> PageResult {
    let served = Visit::then(&request, Scope::Read, move |visit| {
        let (name, file) = visit.tenant.build_icon(&id.parse()?)?.ok_or(Error::NotFound("icon"))?;
        Ok(Served::File(name, file.into()))
    });
    served.await?.answer(&request, Caching::Lasting).await
}

#[post("/builds/{id}/delete")]
async fn delete(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::act(&request, Scope::Edit, move |visit| {
        Ok(visit.tenant.delete_build(&id.parse()?).map(|()| "/apps".to_owned())?)
    })
    .await
}
