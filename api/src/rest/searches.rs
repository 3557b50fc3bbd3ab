//! The routes for searches for crashes and races.

use actix_web::http::StatusCode;
use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use retake_report::Outcome;
use retake_report::search::{SearchReport, SearchResult};
use retake_store::{BuildId, Page, PageRequest, RunId, Scope, SearchId, SearchKind, State, Tenant, Time};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::results::outcome;
use super::{File, Idempotent, PREFIX, created, no_content};
use crate::auth::Caller;
use crate::download::{self, Caching, make_url};
use crate::problem::{Problem, Result};
use crate::proxy::origin;
use crate::request::{Body, app, blocking, idempotency_key};
use crate::searches::{SearchRequest, found_by};

#[derive(Serialize, ToSchema)]
struct SearchSummary {
    id: SearchId,
    /// Its page in the portal.
    url: String,
    kind: SearchKind,
    build: BuildId,
    state: State,
    #[schema(schema_with = outcome)]
    outcome: Option<Outcome>,
    created_at: Time,
    ended_at: Option<Time>,
}

#[derive(Serialize, ToSchema)]
struct Search {
    #[serde(flatten)]
    summary: SearchSummary,
    parts: Vec<SearchPart>,
    /// What `retake explore --json` or `retake races --json` prints, with URLs for paths. Null until a part has one.
    #[schema(value_type = Option<Object>)]
    report: Option<SearchReport>,
}

/// A search's share on one device.
#[derive(Serialize, ToSchema)]
struct SearchPart {
    device: String,
    state: State,
    /// While it runs, such as `Exploring: 120 of 1000`.
    progress: Option<String>,
    /// Why it has ended with no report, or no whole one.
    reason: Option<String>,
    /// The run that replays its verified crashes or harmful races. Share links are made of that.
    run: Option<RunId>,
}

impl SearchSummary {
    fn new(search: retake_store::Search, origin: &str) -> Self {
        let retake_store::Search { id, build_id, kind, state, outcome, created_at, ended_at, .. } = search;
        Self { url: format!("{origin}/searches/{id}"), id, kind, build: build_id, state, outcome, created_at, ended_at }
    }
}

impl Search {
    fn load(tenant: &Tenant, id: &SearchId, origin: &str) -> retake_store::Result<Self> {
        let (summary, parts) = (SearchSummary::new(tenant.search(id)?, origin), tenant.search_parts(id)?);
        let mut report = found_by(&parts).and_then(|found| found.report);
        let files = format!("{origin}{PREFIX}/searches/{id}/files");
        report.iter_mut().flat_map(SearchReport::paths_mut).for_each(|name| make_url(&files, name));
        let part = |part: retake_store::SearchPart| SearchPart {
            device: part.device,
            state: part.state,
            progress: part.progress.map(|progress| progress.to_string()),
            reason: part.result.and_then(|result| result.reason),
            run: part.run_id,
        };
        Ok(Self { summary, parts: parts.into_iter().map(part).collect(), report })
    }
}

/// Start a search for crashes or races
#[utoipa::path(
    security(("bearer" = ["run"])),
    params(Idempotent),
    request_body = SearchRequest,
    responses((status = 201, description = "The search", body = Search))
)]
#[post("/searches")]
pub async fn create_search(request: HttpRequest, caller: Caller, body: Body<SearchRequest>) -> Result<HttpResponse> {
    let (tenant, key) = (caller.tenant(Scope::Run)?, idempotency_key(&request)?);
    let (asked, most, origin) = (body.read().await?, app(&request).settings.limits.replays_in_a_run, origin(&request));
    let search = blocking(move || {
        let new = asked.into_search(&tenant, most, origin)?;
        Ok(Search::load(&tenant, &tenant.create_search(&new, key.as_ref())?.id, &new.origin)?)
    });
    search.await.map(created)
}

/// List searches, newest first
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of searches, without their reports", body = Page<SearchSummary>))
)]
#[get("/searches")]
pub async fn list_searches(
    request: HttpRequest,
    caller: Caller,
    page: Query<PageRequest>,
) -> Result<Json<Page<SearchSummary>>> {
    let searches = caller.with(Scope::Read, move |tenant| tenant.searches(&page)).await?;
    Ok(Json(searches.map(|search| SearchSummary::new(search, &origin(&request)))))
}

/// Get a search with its progress and its report
#[utoipa::path(security(("bearer" = ["read"])), responses((status = 200, description = "The search", body = Search)))]
#[get("/searches/{id}")]
pub async fn get_search(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<Json<Search>> {
    let origin = origin(&request);
    caller.with(Scope::Read, move |tenant| Search::load(tenant, &id.parse()?, &origin)).await.map(Json)
}

/// Get the JUnit XML of a search that has ended
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "A case for each finding", body = String, content_type = "application/xml"))
)]
#[get("/searches/{id}/junit.xml")]
pub async fn get_search_junit(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    let loaded =
        caller.with(Scope::Read, move |tenant| Ok((tenant.search(&id.parse()?)?, tenant.search_parts(&id.parse()?)?)));
    let (search, parts) = loaded.await?;
    if !search.state.is_over() {
        return Err(Problem::new(StatusCode::CONFLICT, "search_not_ended", "the search has not ended yet"));
    }
    let cancelled = (search.state == State::Cancelled).then(|| SearchResult::cancelled(None));
    let link = format!("{}/searches/{}", origin(&request), search.id);
    let xml = SearchResult::merged(found_by(&parts).into_iter().chain(cancelled)).map(|found| found.junit(Some(&link)));
    Ok(HttpResponse::Ok().content_type("application/xml").body(xml.unwrap_or_default()))
}

/// Download a recording, a flow or a picture of a search
///
/// All but pictures may hold the app's private data, and need the scope `run` too.
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "The file", body = File, content_type = "*/*"))
)]
#[get("/searches/{id}/files/{name:.*}")]
pub async fn download_search_file(
    request: HttpRequest,
    caller: Caller,
    path: Path<(String, String)>,
) -> Result<HttpResponse> {
    let name = path.1.clone();
    let file = caller.with(Scope::Read, move |tenant| tenant.search_download(&path.0.parse()?, &path.1)).await?;
    download::serve(&request, file, &name, Caching::Lasting).await
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KeptPaths {
    /// The suite's. One of that name is replaced.
    name: String,
}

/// Keep an exploration's way to each activity as a suite
#[utoipa::path(
    security(("bearer" = ["edit"])),
    request_body = KeptPaths,
    responses((status = 201, description = "The suite's name", body = KeptPaths))
)]
#[post("/searches/{id}/suite")]
pub async fn keep_paths(
    request: HttpRequest,
    caller: Caller,
    id: Path<String>,
    body: Body<KeptPaths>,
) -> Result<HttpResponse> {
    let (tenant, app) = (caller.tenant(Scope::Edit)?, app(&request).clone());
    let asked = body.read().await?;
    blocking(move || Ok(KeptPaths { name: app.keep_paths(&tenant, &id.parse()?, &asked.name)?.name }))
        .await
        .map(created)
}

/// Cancel a search
///
/// It keeps what it has found. A running part ends, and adds to the report, once its device has stopped.
#[utoipa::path(security(("bearer" = ["run"])), responses((status = 200, description = "The search", body = Search)))]
#[post("/searches/{id}/cancel")]
pub async fn cancel_search(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<Json<Search>> {
    let origin = origin(&request);
    let cancelled = caller.with(Scope::Run, move |tenant| {
        let id: SearchId = id.parse()?;
        tenant.cancel_search(&id)?;
        Search::load(tenant, &id, &origin)
    });
    cancelled.await.map(Json)
}

/// Delete a search with its files
#[utoipa::path(security(("bearer" = ["edit"])), responses((status = 204, description = "It is deleted")))]
#[delete("/searches/{id}")]
pub async fn delete_search(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Edit, move |tenant| tenant.delete_search(&id.parse()?)).await.map(no_content)
}
