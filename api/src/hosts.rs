//! The routes of `retake device-host`. A ticket opens one job, for one credential, while its lease lasts.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use actix_web::web::{self, Json, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse, delete, get, post, put};
use retake_report::search::{SearchProgress, SearchResult};
use retake_report::{Outcome, ReplayReport};
use retake_store::{BuildId, Error, Heartbeat, Host, Job, Replay, SearchInputs};
use retake_workers::attempts::{conclude, exhausted, failure};
use retake_workers::hosting::{
    Assignment, CANCELLED, HostedApp, Offer, Owner, PREFIX, Presence, REPORT, SearchAssignment, TICKET, UNREWRITABLE,
};
use retake_workers::search;
use serde::de::DeserializeOwned;

use crate::auth::bearer_token;
use crate::download::{self, Caching, Source};
use crate::problem::{Problem, Result};
use crate::request::{Body, app, blocking, header_text};
use crate::upload::Form;
use crate::{App, Rewriting};

const MAX_REPORT_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 200_000;

pub fn routes(config: &mut ServiceConfig) {
    let scope = web::scope(PREFIX).service(owner).service(announce).service(lease).service(beat).service(hand_back);
    config.service(
        scope.service(describe_app).service(app_file).service(recording_file).service(progress).service(finish),
    );
}

async fn host(request: &HttpRequest) -> Result<Host> {
    let (app, token) = (app(request).clone(), bearer_token(request));
    let refusal = || Problem::unauthorized("send a host's key, or an API token with the scope `host`");
    blocking(move || app.store.host(&token)?.ok_or_else(refusal)).await
}

/// Does blocking work on the job that the request's ticket names.
async fn on_job<T: Send + 'static>(
    request: &HttpRequest,
    work: impl FnOnce(&App, &Job) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (host, app) = (host(request).await?, app(request).clone());
    let ticket = header_text(request, TICKET).unwrap_or_default().to_owned();
    blocking(move || work(&app, &host.job(&ticket)?)).await
}

fn replay_of(job: &Job) -> Result<Replay> {
    Ok(job.tenant.replay(&job.subject.parse()?)?)
}

fn build_of(job: &Job) -> Result<BuildId> {
    Ok(match job.search_inputs()? {
        Some(inputs) => inputs.search.build_id,
        None => job.tenant.run(&replay_of(job)?.run_id)?.build_id,
    })
}

fn no_content((): ()) -> HttpResponse {
    HttpResponse::NoContent().finish()
}

#[get("/owner")]
async fn owner(request: HttpRequest) -> Result<Json<Owner>> {
    Ok(Json(Owner { organization: host(&request).await?.organization().map(ToString::to_string) }))
}

#[put("/presence")]
async fn announce(request: HttpRequest, body: Body<Presence>) -> Result<HttpResponse> {
    let (host, Presence { name, devices }) = (host(&request).await?, body.read().await?);
    blocking(move || Ok(host.announce(&name, &devices)?)).await.map(no_content)
}

/// Leases a job to a host, or answers with null when there is nothing to do.
#[post("/leases")]
async fn lease(request: HttpRequest, body: Body<Offer>) -> Result<Json<Option<Assignment>>> {
    let (host, offer, app) = (host(&request).await?, body.read().await?, app(&request).clone());
    blocking(move || {
        let term = app.settings.work.lease;
        while let Some((job, ticket)) = host.claim(offer.has_virtual, &offer.real, term)? {
            let device = job.wants.as_ref().and_then(|wants| offer.real.iter().find(|device| wants.is_met_by(device)));
            let (subject, serial) = (job.subject.clone(), device.map(|device| device.serial.clone()));
            let leased =
                Assignment { ticket, subject, lease_ms: term.as_millis() as u64, serial, ..Assignment::default() };
            if let Some(assignment) = assign(&job, leased)? {
                return Ok(Json(Some(assignment)));
            }
        }
        Ok(Json(None))
    })
    .await
}

/// Describes a job for its host. Returns `None` for a job that has had all its attempts, and is now ended.
fn assign(job: &Job, leased: Assignment) -> Result<Option<Assignment>> {
    if let Some(SearchInputs { search, part, recording, options, .. }) = job.search_inputs()? {
        if let Some(failed) = search::exhausted(job) {
            return Ok(job.finish_part(&part, &failed, &Default::default(), None).map(|()| None)?);
        }
        let search = Some(SearchAssignment { kind: search.kind, has_recording: recording.is_some(), options });
        return Ok(Some(Assignment { device: part.device, search, ..leased }));
    }
    let replay = replay_of(job)?;
    if let Some(found) = exhausted(job, &replay) {
        return Ok(job.finish_replay(&found).map(|()| None)?);
    }
    let (inputs, Replay { device, recording_name, .. }) = (job.tenant.replay_inputs(&replay)?, replay);
    Ok(Some(Assignment {
        device,
        first_device: inputs.first_device,
        recording_name,
        options: inputs.options,
        ..leased
    }))
}

#[put("/job/progress")]
async fn progress(request: HttpRequest, body: Body<SearchProgress>) -> Result<HttpResponse> {
    host(&request).await?;
    let told = body.read().await?;
    on_job(&request, move |_, job| Ok(job.report_progress(&told)?)).await.map(no_content)
}

#[post("/job/heartbeat")]
async fn beat(request: HttpRequest) -> Result<HttpResponse> {
    match on_job(&request, |app, job| Ok(job.heartbeat(app.settings.work.lease)?)).await? {
        Heartbeat::Continue => Ok(no_content(())),
        Heartbeat::Cancelled => {
            Err(Error::Conflict { code: CANCELLED, detail: "the job is cancelled".to_owned() }.into())
        }
    }
}

#[delete("/job")]
async fn hand_back(request: HttpRequest) -> Result<HttpResponse> {
    on_job(&request, |_, job| Ok(job.hand_back()?)).await.map(no_content)
}

#[get("/job/app")]
async fn describe_app(request: HttpRequest) -> Result<Json<HostedApp>> {
    on_job(&request, |app, job| {
        let build = job.tenant.build(&build_of(job)?)?;
        let rewritten = app.rewrite(&job.tenant, &build.id, Rewriting::default());
        let rewritten = rewritten
            .map_err(|it| if matches!(it.status, 413 | 422) { Problem::refused(UNREWRITABLE, it) } else { it })?;
        Ok(Json(HostedApp { key: rewritten.key, sha256: build.sha256, report: rewritten.report }))
    })
    .await
}

#[get("/job/app/file")]
async fn app_file(request: HttpRequest) -> Result<HttpResponse> {
    let file = on_job(&request, |app, job| {
        let build = build_of(job)?;
        Source::local(&app.rewrite(&job.tenant, &build, Rewriting::default())?.apk)
    });
    download::serve(&request, file.await?, "", Caching::Checked).await
}

#[get("/job/recording")]
async fn recording_file(request: HttpRequest) -> Result<HttpResponse> {
    let file = on_job(&request, |_, job| match job.search_inputs()? {
        Some(inputs) => inputs.recording.ok_or_else(|| Problem::not_found("this search has no recording")),
        None => Ok(job.tenant.recording_file(&replay_of(job)?.recording_id)?),
    });
    download::serve(&request, file.await?, "", Caching::Checked).await
}

#[post("/job/result")]
async fn finish(request: HttpRequest, payload: web::Payload) -> Result<HttpResponse> {
    on_job(&request, |_, _| Ok(())).await?;
    let limit = app(&request).settings.limits.recording.unpacked_bytes;
    let upload = Form { what: "a result", limit, too_large: "result_too_large", text_fields: &[] };
    let upload = upload.receive(&request, payload).await?;
    let finished = on_job(&request, move |app, job| {
        let (out, unreadable) = (app.store.scratch()?, |error| format!("the host's result is unreadable: {error}"));
        if let Some(inputs) = job.search_inputs()? {
            let searched = unpack(upload.path(), out.path(), limit)
                .unwrap_or_else(|error| SearchResult::failed(Outcome::Error, unreadable(error)));
            return Ok(search::conclude(job, &inputs, searched, out.path(), &app.settings.work)?);
        }
        let replay = replay_of(job)?;
        let inputs = job.tenant.replay_inputs(&replay)?;
        let report = unpack(upload.path(), out.path(), limit).map_err(unreadable);
        let found = report.and_then(|report| {
            let report =
                ReplayReport { device: replay.device.clone(), recording: replay.recording_name.clone(), ..report };
            retake_workers::gather(report, &inputs, out.path()).map_err(|error| format!("{error:#}"))
        });
        let found = found.unwrap_or_else(|why| failure(&replay, why));
        Ok(conclude(job, &replay, &found, app.settings.work.retry_delay)?)
    });
    finished.await.map(no_content)
}

/// Unpacks a host's result. It writes only plain files, only below `out`, and no more than `room` bytes.
fn unpack<T: DeserializeOwned>(zip: &Path, out: &Path, mut room: u64) -> io::Result<T> {
    let mut zip = zip::ZipArchive::new(File::open(zip)?)?;
    for index in 0..zip.len().min(MOST_FILES) {
        let entry = zip.by_index(index)?;
        let path = out.join(entry.enclosed_name().ok_or_else(|| io::Error::other("a name leads out of it"))?);
        fs::create_dir_all(path.parent().unwrap_or(out))?;
        let written = io::copy(&mut entry.take(room + 1), &mut File::create(path)?)?;
        room = room.checked_sub(written).ok_or_else(|| io::Error::other("it is too large"))?;
    }
    Ok(serde_json::from_reader(io::BufReader::new(File::open(out.join(REPORT))?.take(MAX_REPORT_BYTES)))?)
}
