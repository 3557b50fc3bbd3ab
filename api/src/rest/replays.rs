//! The routes for one replay: its result, its steps and its files.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, get};
use retake_store::{Page, PageRequest, Scope};

use super::File;
use super::results::{Replay, Step};
use crate::auth::Caller;
use crate::download::{self, Caching};
use crate::problem::Result;
use crate::proxy::origin;

/// Get a replay
#[utoipa::path(security(("bearer" = ["read"])), responses((status = 200, description = "The replay", body = Replay)))]
#[get("/replays/{id}")]
pub async fn get_replay(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<Json<Replay>> {
    let origin = origin(&request);
    let replay = caller
        .with(Scope::Read, move |tenant| Ok(Replay::new(tenant.replay(&id.parse()?)?, tenant.why_waiting()?, &origin)));
    replay.await.map(Json)
}

/// List the steps of a replay, in order
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(PageRequest),
    responses((status = 200, description = "A page of steps; empty until the replay has finished", body = Page<Step>))
)]
#[get("/replays/{id}/steps")]
pub async fn list_steps(
    request: HttpRequest,
    caller: Caller,
    id: Path<String>,
    page: Query<PageRequest>,
) -> Result<Json<Page<Step>>> {
    let origin = origin(&request);
    let steps = caller.with(Scope::Read, move |tenant| {
        let id = id.parse()?;
        Ok(tenant.step_page(&id, &page)?.map(|(index, step)| Step::new(index, step, &id, &origin)))
    });
    steps.await.map(Json)
}

/// Download a frame, a tree or a log
///
/// Replays and steps give the URLs. `Range` and `If-None-Match` work. Without the scope `run`, a tree lacks the app's
/// preferences.
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "The file", body = File, content_type = "*/*"))
)]
#[get("/replays/{id}/files/{name:.*}")]
pub async fn download_replay_file(
    request: HttpRequest,
    caller: Caller,
    path: Path<(String, String)>,
) -> Result<HttpResponse> {
    let name = path.1.clone();
    let file = caller.with(Scope::Read, move |tenant| tenant.replay_file(&path.0.parse()?, &path.1)).await?;
    download::serve(&request, file, &name, Caching::Lasting).await
}
