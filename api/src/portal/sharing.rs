//! Making a run's share links, and revoking them.

use actix_web::web::{Path, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::viewer::device_title;
use retake_report::{Masking, Outcome, page};
use retake_store::{PageRequest, Replay, RunId, Scope, Share};
use serde::Deserialize;

use super::visit::{SubmittedForm, Visit, text_of};
use super::{PageResult, words};
use crate::rest::shares::{ShareLink, ShareRequest};

pub fn routes(config: &mut ServiceConfig) {
    config.service(form).service(create).service(revoke);
}

/// What the member was looking at. Both count from 0.
#[derive(Deserialize)]
struct ViewerPosition {
    near: Option<usize>,
    step: Option<u32>,
}

#[derive(Template)]
#[template(path = "portal/share.html")]
struct SharePage<'a> {
    visit: &'a Visit,
    run: RunId,
    replays: &'a [Replay],
    chosen: Option<&'a Replay>,
    step: Option<u32>,
    shares: Vec<Share>,
}

impl SharePage<'_> {
    fn shown_by(&self, share: &Share) -> String {
        self.replays
            .iter()
            .find(|replay| share.replay.as_ref() == Some(&replay.id))
            .map_or("The whole run".to_owned(), title)
    }
}

fn title(replay: &Replay) -> String {
    let status = replay.outcome().map_or(replay.state.as_str(), Outcome::name);
    format!("{} on {} ({status})", replay.recording_name, device_title(&replay.device))
}

#[get("/runs/{id}/share")]
async fn form(request: HttpRequest, id: Path<String>, looking: Query<ViewerPosition>) -> PageResult {
    Visit::page(&request, Scope::Share, move |visit| {
        let run: RunId = id.parse()?;
        let (shares, replays) =
            (visit.tenant.shares(&run, &PageRequest::default())?.items, visit.tenant.replays(&run)?);
        // A step means nothing across several recordings.
        let near = looking.near.and_then(|index| replays.get(index)).map(|replay| &replay.recording_id);
        let same: Vec<_> = replays.iter().filter(|replay| Some(&replay.recording_id) == near).collect();
        let worst = same.iter().min_by_key(|replay| replay.outcome().unwrap_or(Outcome::Passed));
        let chosen = worst.filter(|_| same.len() < replays.len()).copied();
        let step = looking.step.map(|step| step.saturating_add(1));
        text_of(&SharePage { visit, run, replays: &replays, chosen, step, shares })
    })
    .await
}

#[derive(Template)]
#[template(path = "portal/shared.html")]
struct SharedPage<'a> {
    visit: &'a Visit,
    link: ShareLink,
}

#[post("/runs/{id}/share")]
async fn create(request: HttpRequest, id: Path<String>, sent: SubmittedForm) -> PageResult {
    Visit::page(&request, Scope::Share, move |visit| {
        let mask = Masking {
            // A form that leaves the choice out must not show more.
            typed: sent.has("typed") || !sent.has("has_choices"),
            request_bodies: sent.has("request_bodies") || !sent.has("has_choices"),
            all_text: sent.has("all_text"),
            images: sent.has("images"),
            logs: sent.has("logs") || !sent.has("has_choices"),
            phrases: sent.text("phrases").lines().map(str::to_owned).collect(),
        };
        let step = sent.parsed::<u32>("step")?.map(|number| number.saturating_sub(1));
        let asked =
            ShareRequest { replay: sent.get("replay"), step, expires_in: sent.parsed("expires_in")?, mask: Some(mask) };
        text_of(&SharedPage { visit, link: asked.grant(&visit.app, &visit.tenant, &id, &visit.origin)? })
    })
    .await
}

#[post("/runs/{id}/shares/{share}/revoke")]
async fn revoke(request: HttpRequest, path: Path<(String, String)>) -> PageResult {
    Visit::act(&request, Scope::Share, move |visit| {
        let run: RunId = path.0.parse()?;
        visit.tenant.revoke_share(&path.1.parse()?)?;
        Ok(format!("/runs/{run}/share"))
    })
    .await
}
