//! Searches for crashes and races, for someone who is signed in.

use actix_web::web::{Path, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::search::{SearchPage, SearchPortal, SearchReport};
use retake_report::{Outcome, page};
use retake_store::{Page, Scope, Search, SearchId, SearchKind, SearchOptions, SearchPart, State};

use super::visit::{Listing, SubmittedForm, Visit, text_of};
use super::{PageResult, starting, words};
use crate::download::{self, Caching};
use crate::problem::Result;
use crate::searches::{SearchRequest, found_by};

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(start).service(show).service(file).service(cancel).service(keep_paths);
}

#[derive(Template)]
#[template(path = "portal/searches.html")]
struct SearchList<'a> {
    visit: &'a Visit,
    /// The searches, each with its title.
    searches: Page<(Search, String)>,
}

fn title(visit: &Visit, search: &Search) -> Result<String> {
    let sought = if search.kind == SearchKind::Races { "Races" } else { "Crashes" };
    Ok(format!("{sought} in {}", words::app_name(&visit.tenant.build(&search.build_id)?)))
}

fn status(search: &Search) -> &'static str {
    search.outcome.map_or(search.state.as_str(), Outcome::name)
}

#[get("/searches")]
async fn list(request: HttpRequest, listing: Query<Listing>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let Page { items, next } = visit.tenant.searches(&listing.page())?;
        let items = items
            .into_iter()
            .map(|search| title(visit, &search).map(|title| (search, title)))
            .collect::<Result<_>>()?;
        text_of(&SearchList { visit, searches: Page { items, next } })
    })
    .await
}

#[post("/searches")]
async fn start(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Run, move |visit| {
        let lines =
            |name| sent.text(name).lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect();
        let options = SearchOptions {
            actions: sent.parsed("actions")?,
            seed: sent.parsed("seed")?.unwrap_or(0),
            avoid: lines("avoid"),
            inputs: lines("inputs"),
            allow_hosts: sent.words("hosts"),
            allow_writes: sent.has("allow_writes"),
            ..SearchOptions::default()
        };
        let (kind, build, recording) = (sent.required("kind")?, sent.text("build"), sent.get("recording"));
        let asked = SearchRequest {
            kind,
            build,
            recording,
            devices: starting::devices(&sent),
            matrix: None,
            options: Some(options),
        };
        let new = asked.into_search(&visit.tenant, visit.app.settings.limits.replays_in_a_run, visit.origin.clone())?;
        Ok(format!("/searches/{}", visit.tenant.create_search(&new, None)?.id))
    })
    .await
}

#[get("/searches/{id}")]
async fn show(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let search = visit.tenant.search(&id.parse()?)?;
        let (path, parts) = (format!("/searches/{}", search.id), visit.tenant.search_parts(&search.id)?);
        let may_share = visit.may(Scope::Share) && visit.tenant.organization()?.policy.allow_shares;
        let mut replays = Vec::new();
        for (part, run) in parts.iter().filter_map(|part| Some((part.result.as_ref()?, part.run_id.as_ref()?))) {
            let proofs = part.report.iter().flat_map(SearchReport::proofs).enumerate();
            replays.extend(proofs.map(|(index, (_, recording))| {
                (
                    recording.to_owned(),
                    format!("/runs/{run}?replay={index}"),
                    may_share.then(|| format!("/runs/{run}/share?near={index}")),
                )
            }));
        }
        let is_going = !search.state.is_over() || parts.iter().any(|part| !part.state.is_over());
        let portal = SearchPortal {
            organization: visit.organization.clone(),
            replays,
            may_download: visit.tenant.sees_app_data(),
            cancel: (!search.state.is_over() && visit.may(Scope::Run)).then(|| format!("{path}/cancel")),
            suite: (!is_going && visit.may(Scope::Edit)).then(|| format!("{path}/suite")),
        };
        let (report, news) =
            (found_by(&parts).and_then(|found| found.report), parts.iter().filter_map(news_of).collect());
        let page = SearchPage {
            title: title(visit, &search)?,
            report: report.as_ref(),
            files: format!("{path}/files/"),
            news,
            is_going,
            portal: Some(portal),
        };
        Ok(page.html()?)
    })
    .await
}

fn news_of(part: &SearchPart) -> Option<String> {
    let news = match (&part.result, part.state) {
        (Some(result), _) => result.reason.clone()?,
        (None, State::Running) => part.progress.as_ref().map_or("Starting".to_owned(), ToString::to_string),
        (None, State::Cancelled) => "Cancelled".to_owned(),
        (None, _) => "Waiting for a device".to_owned(),
    };
    Some(format!("{} · {news}", part.device))
}

#[get("/searches/{id}/files/{name:.*}")]
async fn file(request: HttpRequest, path: Path<(String, String)>) -> PageResult {
    let name = path.1.clone();
    let file =
        Visit::then(&request, Scope::Read, move |visit| Ok(visit.tenant.search_download(&path.0.parse()?, &path.1)?))
            .await?;
    Ok(download::serve(&request, file, &name, Caching::Lasting).await?)
}

#[post("/searches/{id}/cancel")]
async fn cancel(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::act(&request, Scope::Run, move |visit| {
        let id: SearchId = id.parse()?;
        visit.tenant.cancel_search(&id)?;
        Ok(format!("/searches/{id}"))
    })
    .await
}

#[post("/searches/{id}/suite")]
async fn keep_paths(request: HttpRequest, id: Path<String>, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Edit, move |visit| {
        visit.app.keep_paths(&visit.tenant, &id.parse()?, &sent.text("name"))?;
        Ok("/recordings?tag=explored".to_owned())
    })
    .await
}
