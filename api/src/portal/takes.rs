//! Recording on one of this server's devices.

use actix_web::web::{Path, Payload, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use retake_device::Profile;
use retake_store::{Scope, Time};

use super::visit::{SubmittedForm, Visit, text_of};
use super::{PageResult, starting, words};
use crate::Subject;
use crate::device_names::checked_hosts;
use crate::problem::Problem;
use crate::proxy::browser_origin;
use crate::recorder::{RecorderPage, RecordingRequest};

pub fn routes(config: &mut ServiceConfig) {
    config.service(start).service(show).service(connect);
}

#[post("/builds/{id}/record")]
async fn start(request: HttpRequest, id: Path<String>, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Run, move |visit| {
        let (tenant, app) = (visit.caller.tenant(Scope::Upload)?, &visit.app);
        let (build, allowed_hosts) = (tenant.build(&id.parse()?)?, sent.words("hosts"));
        checked_hosts(&allowed_hosts)?;
        let device = starting::devices(&sent).concat().parse::<retake_device::Profile>();
        let device = device.map_err(|error| crate::problem::Problem::refused("unknown_device", error))?.name;
        let profile: Profile = device.parse().map_err(Problem::internal)?;
        let subject = Subject { app: words::app_name(&build), device, folds: profile.folded_size.is_some() };
        let name = sent.get("name").unwrap_or_else(|| format!("Recorded {}", words::moment(Time::now())));
        let folder = tenant.begin_draft(&name)?;
        let order =
            RecordingRequest { tenant, build, subject, profile, allowed_hosts, folder, origin: visit.origin.clone() };
        Ok(format!("/takes/{}", app.live_recordings.start(order, app.store.clone(), app.stopping.clone())?))
    })
    .await
}

#[get("/takes/{id}")]
async fn show(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::page(&request, Scope::Run, move |visit| {
        let (subject, _) = visit.app.live_recordings.find(visit.tenant.id(), &id)?;
        text_of(&RecorderPage { subject, organization: Some(visit.organization.clone()) })
    })
    .await
}

#[get("/takes/{id}/socket")]
async fn connect(request: HttpRequest, id: Path<String>, payload: Payload) -> PageResult {
    let found = Visit::then(&request, Scope::Run, move |visit| {
        Ok((visit.app.live_recordings.find(visit.tenant.id(), &id)?.1, visit.tenant.clone()))
    });
    let (remote, member) = found.await?;
    Ok(remote.connect(&request, &browser_origin(&request), payload, Some(member))?)
}
