//! The list of recordings, and what is done to one as a whole.

use actix_web::http::header::{self, TryIntoHeaderValue};
use actix_web::web::{Path, Payload, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::page;
use retake_script::ExportFormat;
use retake_store::{Error, Page, Recording, RecordingFilter, RecordingId, Scope, Tags};

use super::files::Served;
use super::visit::{Listing, SubmittedForm, Visit, text_of};
use super::{PageResult, see_other, visitor, words};
use crate::download::{Caching, Source, attachment};
use crate::problem::{Problem, Result};
use crate::rest;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(upload).service(label).service(delete).service(download);
}

/// A stored recording, ready to be read for as long as this lives.
pub struct Opened {
    pub stored: Recording,
    pub content: retake_recording::Recording,
    pub folder: tempfile::TempDir,
}

impl Opened {
    pub fn new(visit: &Visit, id: &RecordingId) -> Result<Self> {
        let (stored, folder) = (visit.tenant.recording(id)?, visit.app.store.scratch()?);
        let path = visit.tenant.recording_file(id)?.local(&folder.path().join("recording"))?;
        let content = retake_script::load_upload(&path, &visit.app.settings.limits.recording)?;
        Ok(Self { stored, content, folder })
    }
}

#[derive(Template)]
#[template(path = "portal/recordings.html")]
struct RecordingList<'a> {
    visit: &'a Visit,
    recordings: Page<Recording>,
    tag: Option<&'a str>,
}

#[get("/recordings")]
async fn list(request: HttpRequest, filter: Query<RecordingFilter>, listing: Query<Listing>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let recordings = visit.tenant.recordings(&filter, &listing.page())?;
        text_of(&RecordingList { visit, recordings, tag: filter.tag.as_deref() })
    })
    .await
}

#[post("/recordings")]
async fn upload(request: HttpRequest, payload: Payload) -> PageResult {
    let tenant = visitor(&request).await?.tenant(Scope::Upload)?;
    Ok(see_other(&format!("/recordings/{}", rest::recordings::receive(&request, tenant, payload).await?.id)))
}

#[post("/recordings/{id}/label")]
async fn label(request: HttpRequest, id: Path<String>, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Edit, move |visit| {
        visit.tenant.label_recording(&id.parse()?, Some(&sent.text("name")), Some(&Tags::typed(&sent.text("tags"))))?;
        Ok(format!("/recordings/{id}"))
    })
    .await
}

#[post("/recordings/{id}/delete")]
async fn delete(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::act(&request, Scope::Edit, move |visit| {
        visit.tenant.delete_recording(&id.parse()?)?;
        Ok("/recordings".to_owned())
    })
    .await
}

#[get("/recordings/{id}/as/{format}")]
async fn download(request: HttpRequest, path: Path<(String, String)>) -> PageResult {
    let made = Visit::then(&request, Scope::Read, move |visit| {
        let Opened { stored, content, folder } = Opened::new(visit, &path.0.parse()?)?;
        visit.tenant.check_download(&content)?;
        let exported =
            |format| Ok::<_, Problem>(Source::from(retake_script::export(&content, format)?.text.into_bytes()));
        let (extension, file) = match path.1.as_str() {
            "maestro" => ("yaml", exported(ExportFormat::Maestro)?),
            "robo" => ("json", exported(ExportFormat::Robo)?),
            "retake" => {
                content.save(&folder.path().join("copy"))?;
                ("retake", Source::local(&folder.path().join("copy"))?)
            }
            _ => return Err(Error::NotFound("format").into()),
        };
        Ok((stored.name, extension, file))
    });
    let (name, extension, file) = made.await?;
    let attachment = attachment(&name, extension).try_into_value().map_err(Problem::internal)?;
    let mut response = Served::File(extension.to_owned(), file).answer(&request, Caching::Checked).await?;
    response.headers_mut().insert(header::CONTENT_DISPOSITION, attachment);
    Ok(response)
}
